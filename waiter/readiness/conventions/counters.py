"""Signs from counts, such as readyReplicas, held against what is wanted."""

from collections.abc import Iterator
from functools import lru_cache

from waiter.base.fields import Json, integer
from waiter.readiness.conventions.signs import COUNTED, UPDATED, Sign, Source, Weight
from waiter.readiness.conventions.vocabulary import (
    words,
)
from waiter.rules.verdict import Field


def counter_signs(holder: Json, path: str, replicas: int | None = None) -> Iterator[Sign]:
    """Compare counts such as readyReplicas with what is wanted. `replicas` is what the spec asks for."""
    if not any(map(counts_the_ready, holder)):
        return
    counts = {words(key): (key, number) for key in holder if (number := integer(holder, key)) is not None}
    for named, (key, have) in counts.items():
        noun = tuple(word for word in named if word not in (*COUNTED, *UPDATED, "current", "number", "num", "count"))
        if not set(named) & {*COUNTED, *UPDATED}:
            continue
        wanted = [counts[other] for other in counts if _is_total_of(other, noun)]
        if replicas is not None and noun == ("replicas",):
            wanted.append(("spec.replicas", replicas))
        if not wanted:
            continue
        source, want = max(wanted, key=lambda total: total[1])
        reason = f"{path}.{key} is {have} of {want} ({source})"
        if have < want:
            yield Sign(Weight.TROUBLE, Field(f"{path}.{key}"), reason, name=key, source=Source.COUNTER)
        elif set(named) & set(COUNTED):
            if want or replicas == 0:
                yield Sign(Weight.HEALTH, Field(f"{path}.{key}"), reason, name=key, source=Source.COUNTER)
        elif want and not any(set(other) & set(COUNTED) for other in counts):  # a count of zero is left out
            yield Sign(
                Weight.DOUBT, Field(f"{path}.{key}"), f"{reason}, but none is counted as ready", source=Source.COUNTER
            )


@lru_cache(maxsize=4096)
def counts_the_ready(key: str) -> bool:
    return bool(set(words(key)) & {*COUNTED, *UPDATED})


def _is_total_of(named: tuple[str, ...], noun: tuple[str, ...]) -> bool:
    named = tuple(word for word in named if word not in ("number", "num", "count"))
    if noun:
        return named == noun or (named[:1] in (("desired",), ("expected",), ("total",)) and named[1:] == noun)
    totals = (("size",), ("total",), ("replicas",), ("instances",))
    return named in totals or named[:1] in (("desired",), ("expected",))
