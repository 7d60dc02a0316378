"""Whether a live CRD is newer than the one that is about to replace it."""

import hashlib
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from waiter.base.fields import Json, mapping, mappings, text
from waiter.schemas.plain import schema_of

STAMP = "crds.waiter/applied"
"""An annotation, for the chart that last applied the CRD and the digests of the copies before it."""
MOST_REMEMBERED = 20
_NAMES_A_VERSION = re.compile(r".*/(?:bundle-|crd-|app-)?version|helm\.sh/chart")
_OF_THE_GENERATOR = "controller-gen.kubebuilder.io/version"
_VERSION = re.compile(r"(?P<name>.*?)v?(?P<numbers>\d{1,9}(?:\.\d{1,9}){1,3})(?:-(?P<pre>[\w.-]+))?(?:[+_].*)?")
_API_VERSION = re.compile(r"v(\d{1,9})(?:(alpha|beta)(\d{1,9}))?")


class Origin(NamedTuple):
    """Where a CRD comes from. With the defaults, a file."""

    chart: str = ""
    version: str = ""
    is_first_install: bool = False
    goes_back: bool = False
    """The release's chart has a lower version than the deployed one had."""


def why_newer(live: Json, given: Json, origin: Origin, *, may_guess: bool) -> str:
    """Nothing, if it is not. `may_guess` is for a change that takes something away."""
    for key, (ours, theirs) in _versions_in_both(given, live):
        if order := compare(theirs, ours):
            return f"its {key} is {theirs}, and here it is {ours}" if order > 0 else ""
    stamp = _stamp_of(live)
    applier, is_ours = f"{text(stamp, 'chart')} {text(stamp, 'version')}".strip(), text(stamp, "chart") == origin.chart
    if is_ours and (order := compare(text(stamp, "version"), origin.version)):
        return f"the chart {applier} has applied it, and this is {origin.version}" if order > 0 else ""
    if not may_guess:
        return ""
    doubts = {
        "it has replaced this very copy": _digest(given) in _digests(stamp)[:-1]
        and _digest(given) != _digests(stamp)[-1],
        f"{f'the chart {applier}' if applier else 'waiter apply-crds'} has applied it, and it has more": stamp
        and not is_ours,
        "it was there before this release, and it has more": origin.is_first_install and not stamp,
        "the release goes back to an older chart": origin.goes_back,
        "it has a later API version": _latest(live) > _latest(given),
    }
    return next((said for said, holds in doubts.items() if holds), "")


def stamp_for(live: Json | None, given: Json, origin: Origin) -> str:
    earlier = (_digests(_stamp_of(live)) or [_digest(live)]) if live else []
    digests = [*(each for each in earlier if each != _digest(given)), _digest(given)]
    return json.dumps({"chart": origin.chart, "version": origin.version, "digests": digests[-MOST_REMEMBERED:]})


def is_stamp_behind(live: Json, origin: Origin) -> bool:
    """For a CRD that does not change. Its stamp must still keep an older chart from taking it back."""
    stamp = _stamp_of(live)
    return not stamp or (text(stamp, "chart") == origin.chart and compare(origin.version, text(stamp, "version")) > 0)


def compare(one: str, other: str) -> int:
    """By semantic versioning. Zero for versions that are equal, or that cannot be compared."""
    first, second = _VERSION.fullmatch(one), _VERSION.fullmatch(other)
    if not first or not second or first["name"] != second["name"]:
        return 0
    return (_rank(first) > _rank(second)) - (_rank(first) < _rank(second))


def _rank(version: re.Match[str]) -> tuple[list[int], bool, list[tuple[bool, str]]]:
    numbers = [*map(int, version["numbers"].split(".")), 0, 0][:4]
    parts = version["pre"].split(".") if version["pre"] else []
    return numbers, not parts, [(not part.isdecimal(), part.zfill(20) if part.isdecimal() else part) for part in parts]


def _versions_in_both(given: Json, live: Json) -> Iterator[tuple[str, tuple[str, str]]]:
    for section in ("annotations", "labels"):
        for key, value in sorted(mapping(given, "metadata", section).items()):
            if _NAMES_A_VERSION.fullmatch(key) and key != _OF_THE_GENERATOR:
                yield key, (text(value), text(live, "metadata", section, key))


def _stamp_of(live: Json) -> Json:
    with suppress(ValueError, RecursionError):
        return mapping(json.loads(text(live, "metadata", "annotations", STAMP)))
    return {}


def _digests(stamp: Json) -> list[str]:
    return list(map(text, stamp["digests"])) if isinstance(stamp.get("digests"), list) else []


def _digest(crd: Json) -> str:
    versions = {text(each, "name"): [each.get("served"), schema_of(each)] for each in mappings(crd, "spec", "versions")}
    return hashlib.sha256(json.dumps(_as_stored(versions), sort_keys=True).encode()).hexdigest()[:12]


def _as_stored(value: Any) -> Any:
    """The server leaves out what is false or empty, and writes 1.0 as 1."""
    if isinstance(value, dict):
        return {
            key: _as_stored(each) for key, each in value.items() if each is not False and each not in (None, "", [])
        }
    if isinstance(value, list):
        return list(map(_as_stored, value))
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _latest(crd: Json) -> tuple[int, int, int]:
    served = (
        _API_VERSION.fullmatch(text(each, "name")) for each in mappings(crd, "spec", "versions") if each.get("served")
    )
    stages = {"alpha": 0, "beta": 1, None: 2}
    return max(((int(each[1]), stages[each[2]], int(each[3] or 0)) for each in served if each), default=(0, 0, 0))
