"""All the signs in a status: its own, and those of its parts."""

from collections.abc import Iterator
from typing import Any

from waiter.base.fields import Json, dig, integer, mapping, text
from waiter.readiness.conventions import conditions, counters, history, signs, values
from waiter.readiness.conventions.outline import outline_signs
from waiter.readiness.conventions.signs import Sign, Weight
from waiter.readiness.conventions.vocabulary import is_whole, words
from waiter.rules import status

_DEEPEST = 3
_MANY = 20
# Parts of a status that describe the past, the spec, or another system.
_NOT_ABOUT_NOW = {
    *("history", "histories", "previous", "past", "recent", "events", "transitions", "deprecated", "log", "logs"),
    *("spec", "template", "desired", "config", "outputs", "provider", "inventory", "labels", "annotations"),
    *("metadata", "autogen"),
}
# Parts that can be well while the object is not there yet.
_ON_THE_SIDE = {
    *("last", "backup", "backups", "license", "certificate", "certificates", "tls", "secret", "secrets", "storage"),
    *("monitoring", "network", "validation", "source", "pending", "init", "dependencies", "upgrade", "migration"),
}
_EXTRAS = {"backup", "restore", "monitoring", "metrics"}


def gather(obj: Json) -> list[Sign]:
    top, kind = mapping(obj, "status"), text(obj, "kind")
    own = [*_own_signs(top, "status", kind, integer(obj, "spec", "replicas")), *outline_signs(top, kind)]
    own = [sign for sign in own if not _is_of_an_unused_extra(sign, obj)]
    has_phase = any(sign.weight in (Weight.PHASE, Weight.UNCLEAR) for sign in own)
    parts = [sign._replace(nested=True) for sign in _part_signs(top, "status", kind, 1)]
    if has_phase:  # an object that has a phase of its own is not proven by those of its parts
        return own + [sign for sign in parts if not sign.healthy]
    if listed := status.conditions(top):
        agreed = conditions.agreement(history.current(listed, kind, has_good_phase=False), "status.conditions", kind)
        return [*own, *agreed, *(sign for sign in parts if not sign.healthy)]
    phases = {key: value for key, value in top.items() if signs.names_a_phase(key) and text(value)}
    return [*own, *parts, *values.agreeing_members(phases, "status", kind)]


def _is_of_an_unused_extra(sign: Sign, obj: Json) -> bool:
    """A flag such as backupReady is false for good where the spec asks for no backups."""
    extras = _EXTRAS.intersection(words(sign.name)).difference(words(text(obj, "kind")))
    if not extras or sign.weight is not Weight.DOUBT or dig(obj, "status", sign.name) is not False:
        return False
    return not any(extra in repr(obj.get("spec")).lower() for extra in extras)


def _own_signs(holder: Json, path: str, kind: str, replicas: int | None = None) -> Iterator[Sign]:
    fields = list(values.field_signs(holder, path, kind))
    has_good_phase = any(sign.weight is Weight.PHASE for sign in fields)
    for key in filter(holder.__contains__, signs.CONDITION_KEYS):
        listed = status.conditions(holder, key)
        if state := history.last_state(listed):
            said = {name: value for name, value in state.items() if signs.as_flag(value) is None}
            yield from values.field_signs(said, f"{path}.{key}[{listed.index(state)}]", kind)
        elif listed:
            current = history.current(listed, kind, has_good_phase=has_good_phase)
            yield from conditions.condition_signs(current, f"{path}.{key}", kind)
    yield from fields
    yield from counters.counter_signs(holder, path, replicas)


def _part_signs(holder: Json, path: str, kind: str, depth: int) -> Iterator[Sign]:
    """Health counts only if every part that says anything is well."""
    health: list[Sign] = []
    all_are_well = True
    for key, value in holder.items():
        named = words(key)
        if not isinstance(value, dict | list) or key in signs.CONDITION_KEYS or _NOT_ABOUT_NOW.intersection(named):
            continue
        holds_members = signs.names_a_phase(key) or named[-1:] in (("statuses",), ("states",), ("components",))
        if isinstance(value, dict) and holds_members and not any(map(signs.names_a_phase, value)):
            yield from values.member_signs(value, f"{path}.{key}", kind)
            health += values.agreeing_members(value, f"{path}.{key}", kind)
        parts = _without_repeats(_parts(value, f"{path}.{key}"), kind)
        found = [list(_signs_of_part(part, place, kind, depth)) for place, part in parts]
        is_minor = depth > 1 or named[:1] == ("last",)
        for sign in (sign for each in found for sign in each if not sign.healthy and sign.weight is not Weight.UNCLEAR):
            yield sign._replace(weight=Weight.DOUBT) if is_minor else sign
        if found and all(any(sign.healthy for sign in each) for each in found):
            is_set = isinstance(value, list) or parts[0][1] is not value
            good = [sign for each in found for sign in each if sign.healthy]
            health += _as_health_of_the_whole(good, named, kind, is_set=is_set, depth=depth)
        elif any(found) and not is_minor:
            all_are_well = False
    yield from (sign for sign in health if all_are_well or sign.weight is Weight.HEALTH)


def _as_health_of_the_whole(
    good: list[Sign], named: tuple[str, ...], kind: str, *, is_set: bool, depth: int
) -> list[Sign]:
    """A set of like parts, or a part that is named for the whole, proves it. Any other is a hint at most."""
    stands_for_it = (is_set or is_whole(named, kind)) and named[:1] != ("last",)
    if stands_for_it and depth == 1 and any(sign.weight is not Weight.HINT for sign in good):
        return [sign._replace(weight=Weight.HEALTH) for sign in good]
    if _ON_THE_SIDE.intersection(named) and not stands_for_it:
        return []
    return [sign._replace(weight=Weight.HINT) for sign in good if _says_it_outright(sign, kind)]


def _says_it_outright(sign: Sign, kind: str) -> bool:
    return sign.weight in (Weight.SUMMARY, Weight.HINT) or (
        not sign.condition and values.says_it_outright(sign.said, kind)
    )


def _parts(value: Json | list[Any], path: str) -> list[tuple[str, Json]]:
    """The members of a list or of a mapping of mappings; any other mapping is one part."""
    if isinstance(value, list):
        if value and all(isinstance(part, dict) and "type" in part for part in value):
            value = (
                status.latest(value) if all(signs.as_flag(part.get("status")) is not None for part in value) else value
            )
        return [(f"{path}[{index}]", part) for index, part in enumerate(value) if isinstance(part, dict)]
    if value and all(isinstance(part, dict) for part in value.values()):
        return [(f"{path}.{key}", part) for key, part in value.items()]
    return [(path, value)]


def _without_repeats(parts: list[tuple[str, Json]], kind: str) -> list[tuple[str, Json]]:
    """Of hundreds of members that differ only in names and addresses, the first tells as much as all."""
    if len(parts) < _MANY:
        return parts
    distinct: dict[str, tuple[str, Json]] = {}
    for place, part in parts:
        is_plain = "type" not in part and not any(map(counters.counts_the_ready, part))
        telling = [
            item
            for item in part.items()
            if not is_plain or isinstance(item[1], dict | list) or values.may_speak(item[0], kind)
        ]
        distinct.setdefault(repr(telling), (place, part))
    return list(distinct.values())


def _signs_of_part(part: Json, path: str, kind: str, depth: int) -> Iterator[Sign]:
    if "type" in part and signs.as_flag(part.get("status")) is not None:  # a condition, kept under another name
        yield from conditions.condition_signs([part], path, kind)
        return
    for sign in _own_signs(part, path, kind):
        # A part may be switched off, or be something else than we think, while the object is well.
        key = "" if sign.condition else sign.name
        off = sign.weight is Weight.TROUBLE and values.weigh_phase(text(part, key), kind, main=False) is None
        if off and text(part, key) and signs.names_a_phase(key):
            sign = sign._replace(weight=Weight.DOUBT)
        said = "" if sign.condition or sign.healthy else status.controller_message(part)
        yield sign._replace(reason=status.with_message(sign.reason, said))
    if depth < _DEEPEST:
        yield from _part_signs(part, path, kind, depth + 1)
