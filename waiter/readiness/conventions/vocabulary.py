"""What the words that operators use in conditions, phases and flags mean."""

import re
from enum import Enum, auto
from functools import lru_cache


def _set(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


_SUMMARY = _set("ready available healthy succeeded successful success complete completed established programmed")
_DONE = _SUMMARY | _set("""
    synced synchronized synchronised insync reconciled accepted admitted valid deployed applied installed provisioned
    bound uptodate released connected published operational online ok active compliant issued promoted pass passed
""")
_GOOD_PHASE = _DONE | _set("running green up stable serving done finished live normal passing happy enabled processed")
# Necessary, but not enough.
_MILESTONE = _set("""
    initialized initialised created configured launched registered scheduled validated verified approved resolved refs
    generated satisfied reachable authenticated bootstrapped fetched loaded joined allocated attached
""")
_BAD = _set("""
    fail fails err errs fault faulted fatal crash crashed crashing broken aborted abort denied rejected refused
    conflict conflicted conflicting blocked stalled stuck terminal missing lost orphan orphaned expired exceeded
    timeout timedout backoff unavailable unready unreachable unschedulable unrecoverable unsupported unsynced unbound
    unauthorized unresolved unsuccessful incompatible incomplete inconclusive misconfigured disconnected partial
    partially fallback outdated outofsync outofdate noncompliant notready canceled cancelled abandoned rolledback
    insufficient unable cannot irreconcilable
""")
_BAD_INSIDE = re.compile("failed|failure(?!domain)|failing|error|invalid|degraded|unhealthy")
_BAD_PHASE = _set("not non no red yellow amber warn warning critical down offline")
_BUSY = _set("""
    pending progressing progress inprogress reconciling processing provisioning creating updating upgrading installing
    deploying initializing initialising starting restarting scaling expanding resizing rolling migrating restoring
    recovering issuing syncing applying building preparing configuring reconfiguring bootstrapping launching
    connecting waiting wait awaiting queued retrying remediating finalizing finalising promoting deleting terminating
    stopping uninstalling removing draining
""")
_STARTING_PHASE = _set("new init initial submitted requested scheduled")
_OFF = _set("paused suspended stopped hibernated hibernating inactive terminated deleted")
_DIRECTION = _set("up down in out back update upgrade restart")
# Subjects that mean the whole object and not one of its parts.
_WHOLE = _set("""
    is are in all fully resource resources child object cluster application app service deployment instance job
    reconcile reconciliation sync remote install apply rollout release update provisioning replicas pods phase state
    status health stage result current overall printable lifecycle condition conditioned summary ack successfully
""")
_ONE_OFF = _set("""
    job run task workflow backup restore build migration experiment test analysis snapshot execution operation scan
    import export request
""")
_PHRASES = re.compile(r"\b(up to date|out of sync|out of date|in sync|timed out|rolled back|back off|in progress)\b")


class Tone(Enum):
    """What the value of a phase says."""

    GOOD = auto()
    BAD = auto()
    BUSY = auto()
    OFF = auto()


class Role(Enum):
    """What a condition or a flag says by being true."""

    SUMMARY = auto()  # the whole object is usable
    WHOLE = auto()  # the whole object has been dealt with
    PART = auto()  # one part or step is well
    NEGATIVE = auto()
    BUSY = auto()


@lru_cache(maxsize=4096)
def words(name: str) -> tuple[str, ...]:
    """Split camelCase, snake_case and prose alike."""
    split = " ".join(re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name[:200])).lower()
    return tuple(
        _PHRASES.sub(lambda phrase: phrase[0].replace(" ", ""), split).replace("ready to use", "ready").split()
    )


def is_whole(subject: tuple[str, ...], kind: str) -> bool:
    return all(word in _WHOLE or any(own.startswith(word) for own in words(kind)) for word in subject)


def is_one_off(kind: str) -> bool:
    """Whether objects of this kind run to an end, so that running is not yet success."""
    named = words(kind)
    return bool(named) and named[-1] in _ONE_OFF and not {"cron", "scheduled", "scaled"} & set(named)


def is_bad(said: tuple[str, ...]) -> bool:
    return said[:1] != ("no",) and bool(_BAD.intersection(said) or _BAD_INSIDE.search("".join(said)))


def is_done(said: tuple[str, ...]) -> bool:
    return bool(said) and said[-1] in _DONE and "not" not in said and not is_bad(said)


def _is_an_offer(said: tuple[str, ...]) -> bool:
    return said[-1:] == ("available",) and bool({"update", "updates", "upgrade", "version"} & set(said))


@lru_cache(maxsize=4096)
def tone(value: str, kind: str) -> Tone | None:
    said = words(value)
    if not said or _is_an_offer(said) or (said[0] == "no" and is_bad(said[1:])):
        return None
    if is_bad(said) or _BAD_PHASE.intersection(said):
        return Tone.BAD
    if _BUSY.intersection(said) and not (said[0] == "provisioning" and is_done(said)):
        return Tone.BUSY
    if _OFF.intersection(said) or said in (("disabled",), ("off",), ("unknown",)):
        return Tone.OFF
    if said[0] in _STARTING_PHASE or (is_one_off(kind) and said[-1] in ("running", "active", "accepted")):
        return Tone.BUSY
    if _GOOD_PHASE.intersection(said) and is_whole(tuple(word for word in said if word not in _GOOD_PHASE), kind):
        return Tone.GOOD
    return None


@lru_cache(maxsize=4096)
def role(name: str, kind: str) -> Role | None:
    said = words(name.rpartition("/")[2])
    if not said or _is_an_offer(said) or {"warning", "warnings"} & set(said):
        return None
    if said[0] == "no" or "not" in said:
        rest = tuple(word for word in said if word not in ("no", "not"))
        return Role.PART if is_bad(rest) or (_BUSY | _OFF).intersection(rest) else Role.NEGATIVE
    if is_bad(said) or said[-1] in _OFF:
        return Role.NEGATIVE
    if said[-1] in _DONE:
        if not is_whole(said[:-1], kind):
            return Role.PART
        return Role.SUMMARY if said[-1] in _SUMMARY and set(said[:-1]) <= {"is"} else Role.WHOLE
    if said[-1] in _BUSY or said[0] in ("waiting", "pending") or (said[0] in _BUSY and said[-1] in _DIRECTION):
        return Role.BUSY
    return Role.PART if said[-1] in _MILESTONE else None
