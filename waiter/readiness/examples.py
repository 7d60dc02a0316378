"""The part of a healthy status that could mean health. It holds no ID, time, address, message or secret.

Taking that part twice gives the same again, so `like` takes a whole status as well as what `waiter learn` prints.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from waiter.base.fields import Json, text
from waiter.readiness.conventions import health
from waiter.readiness.conventions.counters import COUNTED
from waiter.readiness.conventions.words import BAD_NEWS, Tone, has, is_bad, names_a_phase, role, tone, words
from waiter.rules import status

ANY = "*"
"""As a value, anything that is set. As a key, every member of a mapping that is keyed by names."""
SAME = "="
"""Fields whose values start so, and are the same, must be equal: =1 in currentRevision and in updateRevision."""
_DEEPEST = 6
_FIELD = re.compile(r"[A-Za-z][A-Za-z0-9_]*(?<![0-9])")
_WORD = r"(?:[^\W\d_]{1,60}|\*)"
_LEADING_WORDS = re.compile(rf"{_WORD}(?:[ _-]{_WORD}){{0,7}}(?![\w@/]|[.:]\S)")
_WITH_A_DIGIT = re.compile(r"[A-Z][A-Za-z]{0,20}[0-9](?:[A-Z][a-z]{1,20}){0,3}")
"""As in S3Ready, which is no ID."""
_ONE_WORD = re.compile(r"[A-Za-z][a-z]{1,20}(?:[A-Z][a-z]{1,20}){0,4}|[A-Z]{2,14}(?:_[A-Z]{2,14}){0,4}")
_CAPITALISED = re.compile(f"(?=[A-Z])(?:{_ONE_WORD.pattern})")
_ALL_OF_THEM = re.compile(r"([1-9][0-9]*)/\1")
_PRIVATE = {"password", "passwd", "passphrase", "pass", "pwd", "secret", "secrets", "token", "tokens", "credential"}
_PRIVATE |= {"credentials", "key", "keys", "apikey", "user", "username", "auth"}
_REMARKS = {"message", "messages", "msg", "description", "details", "note", "notes", "info", "text", "error", "errors"}
_NOT_OF_NOW = {"previous", "prev", "next", "min", "max"}
_EXACT_NUMBERS = {"code", "percent", "percentage", "progress"}
_NOT_WELL = {"down", "behind", "lagging", "offline", "unknown", "stopped"}
_AMOUNTS = {"bytes", "capacity", "memory", "storage", "cpu", "disk"}
_VERSIONS = {"version", "revision", "hash", "image", "checksum", "digest", "sha", "commit", "generation", "primary"}


class Context(NamedTuple):
    """What tells a name from a state."""

    kind: str = ""
    name: str = ""
    given: frozenset[str] = frozenset()
    """Each text in the spec and the metadata. A status that repeats one says nothing of health."""
    unknown_words: re.Pattern[str] | None = _ONE_WORD
    """Which words may be states, though neither they nor their fields are known."""

    @classmethod
    def of(cls, obj: Json) -> "Context":
        names = (text(obj, "metadata", key) for key in ("name", "namespace"))
        return cls(text(obj, "kind"), text(obj, "metadata", "name"), frozenset((*names, *_texts(obj.get("spec")))))


def _texts(node: object) -> Iterator[str]:
    if isinstance(node, str):
        yield node
    elif isinstance(node, dict | list):
        for child in node.values() if isinstance(node, dict) else node:
            yield from _texts(child)


def telling_part(top: object, context: Context) -> Json:
    """Empty if there is nothing to go by."""
    if not isinstance(top, dict):
        return {}
    if _says_something(_of_holder(top, context._replace(unknown_words=None), 0)):
        # A live object is full of settings in lower case. In an example, someone has chosen to leave them in.
        return _of_holder(top, context._replace(unknown_words=_CAPITALISED) if context.given else context, 0)
    # It holds little but facts, so it is healthy once those are there.
    kept = _of_holder(top, context, 0)
    kept |= {key: ANY for key, value in top.items() if value and key not in kept and _may_be_a_result(key)}
    return kept if _says_something(kept) else {}


def _says_something(kept: Any) -> bool:
    """A flag that is false is also what an operator writes before it has begun."""
    if isinstance(kept, dict):
        return any(_says_something(value) for key, value in kept.items() if not tallies_trouble(key, True))
    if isinstance(kept, list):
        return any(map(_says_something, kept))
    return kept is not False and kept != 0


def _may_be_a_result(key: str) -> bool:
    named = set(words(key))
    return bool(_FIELD.fullmatch(key)) and named.isdisjoint({"generation", "start", "started", *_REMARKS, *_NOT_OF_NOW})


def tallies_trouble(key: str, value: object) -> bool:
    """As in `failed: 2` and `draining: true`."""
    named = words(key)
    if not named or not value or not isinstance(value, int | list) or is_exact(key) or named[0] == "last":
        return False
    is_a_fact = health.is_listed(named[-1], "facts") and named[-1] not in ("number", "size")
    return not is_a_fact and (is_bad(named) or has(named, "busy") or not _NOT_WELL.isdisjoint(named))


def is_ignored(key: str) -> bool:
    named = words(key)
    is_private = not _PRIVATE.isdisjoint(named[-1:])
    return not named or is_private or named[0] in _NOT_OF_NOW or has(named[-1:], "notAboutNow")


def _of_holder(holder: Json, context: Context, depth: int) -> Json:
    kept: Json = {}
    together = _equal_counts(holder) | _equal_versions(holder)
    for key, value in holder.items():
        if not _FIELD.fullmatch(key) or is_ignored(key):
            continue
        if tallies_trouble(key, value):
            kept[key] = ANY
        elif key in together:
            kept[key] = together[key]
        elif key in status.CONDITION_KEYS and isinstance(value, dict | list):
            kept |= _of_conditions(status.conditions(holder, key), key, context, depth)
        elif (part := _of_value(key, value, context, depth)) is not None:
            kept[key] = part
    return kept


def _of_value(key: str, value: object, context: Context, depth: int) -> object:
    """None for what does not decide."""
    if not isinstance(value, dict | list):
        return _of_scalar(key, value, context)
    if depth >= _DEEPEST:
        return None
    if isinstance(value, list):
        return _of_members(key, value, context, depth)
    if _is_keyed_by_names(value, context):
        members = _of_members(
            key, value[ANY] if isinstance(value.get(ANY), list) else [*value.values()], context, depth
        )
        return {ANY: members} if members else None
    kept = _of_holder(value, context, depth + 1)
    if names_a_phase(key) and not any(map(names_a_phase, value)):  # {name: Running}, as some write a phase
        kept |= {inner: said for inner in ("name", "value") if (said := state_in(text(value, inner), context))}
    return kept or None


def _is_keyed_by_names(holder: Json, context: Context) -> bool:
    is_uniform = len({type(value) for value in holder.values()}) == 1
    return is_uniform and any(not _FIELD.fullmatch(key) or key in context.given for key in holder)


def _of_members(key: str, members: list[Any], context: Context, depth: int) -> list[object] | None:
    """Each distinct member once, since their number is a size."""
    if is_a_list_of_conditions(members):
        return _of_conditions(members, key, context, depth).get(key)
    distinct: dict[str, object] = {}
    for member in members:
        if isinstance(member, dict):
            kept: object = _of_holder(member, context, depth + 1)
        elif isinstance(member, str) and not _is_a_state(member, context) and not _holds_states(key):
            continue
        else:
            kept = _of_value("state" if isinstance(member, str) else key, member, context, depth + 1)
        if kept is not None:
            distinct.setdefault(re.sub(r"\b[1-9][0-9]*\b", "1", repr(kept)), kept)
    return list(distinct.values()) if any(distinct.values()) else None


def is_a_list_of_conditions(members: list[Any]) -> bool:
    values = ("true", "false", "unknown")
    return bool(members) and all(text(each, "type") and status.condition_value(each) in values for each in members)


def _holds_states(key: str) -> bool:
    return names_a_phase(key) or words(key)[-1:] in (("states",), ("statuses",), ("phases",))


def _of_conditions(listed: list[Json], key: str, context: Context, depth: int) -> Json:
    if last := status.last_state(listed):
        kept = [_of_holder(last, context, depth + 1)]
    else:
        current = [each for each in status.latest(listed) if text(each, "type")]
        telling = [each for each in current if not is_all_clear(each, context)]
        kept = [_of_condition(each, context) for each in telling or current]
    distinct = list({repr(each): each for each in kept if each}.values())
    return {key: distinct} if distinct else {}


def is_all_clear(condition: Json, context: Context) -> bool:
    """As in Degraded=False. It says no more than its absence would."""
    is_bad_news = role(text(condition, "type"), context.kind) in BAD_NEWS and condition["type"] != "Progressing"
    return is_bad_news and status.condition_value(condition) == "false"


def _of_condition(condition: Json, context: Context) -> Json:
    """A reason is kept only where the status alone would not tell, or to excuse one that sounds like trouble."""
    value, reason = condition.get("status"), text(condition, "reason")
    kept = {"type": condition["type"][:100]}
    if value is not None:
        kept["status"] = state_in(str(value), context) or ANY
    if _ONE_WORD.fullmatch(reason) and (status.as_flag(value) is not True or sounds_unwell(reason, context)):
        kept["reason"] = reason
    return kept


def sounds_unwell(said: str, context: Context) -> bool:
    return tone(said, context.kind) in (Tone.BAD, Tone.BUSY)


def _is_a_state(said: str, context: Context) -> bool:
    is_known = health.is_good_phase(said, context.kind) or (_ONE_WORD.fullmatch(said) and tone(said, context.kind))
    return bool(is_known) or status.as_flag(said) is not None


def _of_scalar(key: str, value: object, context: Context) -> object:
    named = words(key)
    if isinstance(value, bool):
        return None if named[-1:] == ("enabled",) and named[:-1] else value
    if type(value) in (int, float):
        return value if is_exact(key) or (value and COUNTED.intersection(named) and _is_a_count(key)) else None
    said = text(value)
    if names_a_phase(key) or key == "condition" or said == ANY:
        return state_in(said, context) or None
    if _ALL_OF_THEM.fullmatch(said) or (_is_a_state(said, context) and named[-1] not in _REMARKS):
        return said
    is_a_fact = health.is_listed(named[-1], "facts") or named[-1] in _REMARKS or said in context.given
    return said if not is_a_fact and context.unknown_words and context.unknown_words.fullmatch(said) else None


def is_exact(key: str) -> bool:
    """Whether a number here is a state, and not a size."""
    return names_a_phase(key) or not _EXACT_NUMBERS.isdisjoint(words(key)[-1:])


def state_in(said: str, context: Context) -> str:
    """The words that a phase begins with, without the object's own name, a count or an address."""
    if context.name and " " in said:
        said = re.sub(rf"(?<![\w-]){re.escape(context.name)}(?![\w-])", ANY, said[:300])
    is_whole = _ALL_OF_THEM.fullmatch(said) or _WITH_A_DIGIT.fullmatch(said) or re.fullmatch("[0-9]{1,3}%?", said)
    found = is_whole or _LEADING_WORDS.match(said[:300])
    return found[0] if found else ""


def counts_in(holder: Json) -> list[list[str]]:
    """Groups of counts that are equal, and so must stay so. Those of one noun, such as replicas, go apart."""
    counts = {key: value for key, value in holder.items() if type(value) is int and value > 0 and _is_a_count(key)}
    counts = {key: value for key, value in counts.items() if not tallies_trouble(key, value)}
    nouns = [words(key)[-1] for key in counts]
    groups = defaultdict(list)
    for (key, value), noun in zip(counts.items(), nouns, strict=True):
        groups[noun if nouns.count(noun) > 1 and noun not in COUNTED else "", value].append(key)
    return [keys for keys in groups.values() if len(keys) > 1]


def _is_a_count(key: str) -> bool:
    named = words(key)
    if not _FIELD.fullmatch(key) or is_ignored(key) or is_exact(key) or _AMOUNTS.intersection(named):
        return False
    return named[-1] in ("size", "number") or not health.is_listed(named[-1], "facts")


def _equal_counts(holder: Json) -> Json:
    return {key: holder[key] for keys in counts_in(holder) for key in keys}


def _equal_versions(holder: Json) -> Json:
    """As when a rollout is over, and the current revision is the wanted one."""
    groups = defaultdict(list)
    for key, value in holder.items():
        is_a_version = _FIELD.fullmatch(key) and _VERSIONS.intersection(words(key)[-1:]) and key != "observedGeneration"
        if is_a_version and text(value) not in ("", ANY) and not is_ignored(key):
            groups[value].append(key)
    equal = [keys for keys in groups.values() if len(keys) > 1]
    return {key: f"{SAME}{number}" for number, keys in enumerate(equal, 1) for key in keys}
