"""Whether an example is safe to print. It ends up in values and in Git, so it holds no secret and no address."""

import re
from collections.abc import Iterator

from waiter.base.fields import Json
from waiter.readiness.conventions import health
from waiter.readiness.conventions.words import tone, words
from waiter.readiness.examples import ANY, PRIVATE, SAME, is_exact, is_private
from waiter.resources.types import group_of

MOST_WORDS, LARGEST_CODE = 5, 999
_KEY = re.compile(r"[A-Za-z][A-Za-z0-9]*(?:_[A-Za-z0-9]+|-[A-Za-z]+)*")
_WORD = re.compile(r"[^\W\d_]{1,40}|[0-9]{1,3}%?|[0-9]{1,4}/[0-9]{1,4}|\*")
_WITH_A_DIGIT = re.compile(r"[A-Z][A-Za-z]{0,40}[0-9](?:[A-Z][a-z]{1,20}){0,4}")
"""As in S3Ready, which is no ID."""
_BETWEEN_WORDS = re.compile(r"(?:[ _(),-]|[:.](?= |$))+")


def unsafe_places(example: Json, obj: Json) -> Iterator[str]:
    """Only paths are given, and none with a key that is itself unsafe."""
    return _in(example, "status", "", obj, is_secret=False)


def _in(node: object, path: str, key: str, obj: Json, *, is_secret: bool) -> Iterator[str]:
    if isinstance(node, dict):
        for name, value in node.items():
            if name != ANY and not _KEY.fullmatch(name):
                yield f"a key of {path}"
            elif name == "type":
                if not _is_a_plain_type(str(value), obj):
                    yield f"{path}.type"
            else:
                yield from _in(value, f"{path}.{name}", name, obj, is_secret=is_secret or is_private(name))
    elif isinstance(node, list):
        for member in node:
            yield from _in(member, path, key, obj, is_secret=is_secret)
    elif not _is_safe(key, node, obj["kind"], is_secret=is_secret):
        yield path


def _is_safe(key: str, value: object, kind: str, *, is_secret: bool) -> bool:
    if not isinstance(value, str):
        return not (is_exact(key) and isinstance(value, int | float) and abs(value) > LARGEST_CODE)
    if value == ANY or re.fullmatch(f"{SAME}([0-9]+|spec)", value) or value.lower() in ("true", "false", "unknown"):
        return True
    # A field that is only called value may hold anything.
    if is_secret or key in ("value", "data"):
        return health.is_good_phase(value, kind) or (value.isalpha() and tone(value, kind) is not None)
    return _is_a_plain_phrase(value)


def _is_a_plain_phrase(said: str) -> bool:
    parts = list(filter(None, _BETWEEN_WORDS.split(said)))
    if len(parts) == 1:
        return bool(_WORD.fullmatch(parts[0]) or _WITH_A_DIGIT.fullmatch(parts[0]))
    numbers = [each for each in parts if each.isdigit()]
    is_short = len(parts) <= MOST_WORDS and len(numbers) <= 2
    return is_short and all(map(_WORD.fullmatch, parts)) and {*PRIVATE, "code"}.isdisjoint(words(said))


def _is_a_plain_type(name: str, obj: Json) -> bool:
    """A prefix may be the operator's own domain, and any other may be a host."""
    prefix, _, word = name.rpartition("/")
    is_its_own = prefix.split(".")[-2:] == group_of(obj).split(".")[-2:] and re.fullmatch("[a-z.-]+", prefix)
    return bool(is_its_own or not prefix) and _is_a_plain_phrase(word)
