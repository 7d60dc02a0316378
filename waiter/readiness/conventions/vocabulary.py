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
    stable serving rolledout converged
""")
_GOOD_PHASE = _DONE | _set("running green up done finished live normal passing happy enabled processed")
_GOOD_PHASE |= _set("updated upgraded restored executed open started steady inuse effective enforced")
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
    insufficient unable cannot irreconcilable evicted stale
""")
_BAD_INSIDE = re.compile("failed|failure(?!domain)|failing|error|invalid|degraded|unhealthy")
_BAD_PHASE = _set("not non no red yellow amber warn warning critical down offline")
_BUSY = _set("""
    pending progressing progress inprogress reconciling processing provisioning creating updating upgrading installing
    deploying initializing initialising starting restarting scaling expanding resizing rolling migrating restoring
    recovering issuing syncing applying building preparing configuring reconfiguring bootstrapping launching
    connecting waiting wait awaiting queued retrying remediating finalizing finalising promoting deleting terminating
    stopping uninstalling removing draining ongoing upscaling downscaling validating verifying activating
    rebalancing
""")
_STARTING_PHASE = _set("new init initial submitted requested scheduled")
_OFF = _set("paused suspended stopped halted closed hibernated hibernating inactive terminated deleted")
_ASKED_FOR = _set(
    "pause paused pausing suspend suspended stopped halted hibernated hibernation zero scaleddown shutdown"
)
_USABLE = _set("ready available healthy running active")
_FIRST_STEPS = _set("pending creating provisioning installing deploying initializing initialising starting waiting")
# What a controller does to the whole object. Alone, as a phase, each is work in hand; beside a good word, it is done.
_WORK = _set("""
    reconcile reconciling reconciliation sync syncing synchronization install installing installation deploy deploying
    deployment provision provisioning apply applying create creating creation update updating upgrade upgrading
    rollout processing setup
""")
_NO_WORK = {("update",), ("updates",), ("upgrade",), ("change",), ("changes",)}
_INFLECTIONS = {
    variant: word
    for word, variants in {
        "succeeded": "succeed succeeds successed succeded succesful successfull",
        "active": "activated actived",
        "synced": "synched",
        "healthy": "healthly",
        "ready": "readied",
        "aborted": "aborting",
        "rejected": "reject rejecting rejection",
        "conflict": "conflicts",
        "canceled": "canceling cancelling",
        "deleting": "deletion",
        "terminating": "termination",
        "initializing": "initialization initialize",
        "degraded": "degrading degradation",
    }.items()
    for variant in variants.split()
}
_DIRECTION = _set("up down in out back update upgrade restart")
# Subjects that mean the whole object and not one of its parts.
_WHOLE = _set("""
    is are in all fully resource resources child object cluster application app service deployment instance job
    reconcile reconciliation sync remote install apply rollout release update provisioning replicas pods phase state
    status health stage result current overall printable lifecycle condition conditioned summary ack successfully
    scale been has
""")
_ONE_OFF = _set("""
    job run task workflow backup restore build migration experiment test analysis snapshot execution operation scan
    import export request download upload clone rebalance promotion
""")
# Kinds that are entries in another system, with nothing of their own to start.
_RECORDS = _set("""
    topic user account role binding grant permission acl policy rule rules secret key token credential
    credentials dashboard folder datasource alert record schema
""")
_RECORDED = _set("created configured exists present saved stored written")
_NEGATIONS = _set("no non not without")
_FACTS = _set("""
    id ids uid uuid arn name names namespace namespaces key keys ref refs reference references selector kind group
    time timestamp at date expiration expiry expires since resync run generation version revision hash checksum digest
    sha mac fingerprint serial number url urls uri link endpoint endpoints host hostname fqdn domain address addresses
    ip ips port ports node image path secret secrets token region zone type size duration ttl
""")
_PHRASES = re.compile(
    r"\b(up to date|out of (sync|date)|in (sync|progress|use)|timed out|rolled (back|out)|back off"
    r"|(scaled|shut) down)\b"
)
_SWITCHED_OFF = re.compile("disabled|not(enabled|required|needed|applicable|requested)|skipped")
_NOT_SET_UP = re.compile("not(installed|configured|supported|used)")
_ERROR_MESSAGE = re.compile(
    r"^\W*(error|err|failed|failure|unable|cannot|can't|could not|couldn't|fatal|panic)\b(?!s?: *(0|none)\b)"
    r"|^waiting for (?!(the )?next)"
    r"|\b(failed to|unable to|error: )|[a-z] (failed|not found)\W*$",
    re.IGNORECASE,
)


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


BAD_NEWS = (Role.NEGATIVE, Role.BUSY)


@lru_cache(maxsize=4096)
def words(name: str) -> tuple[str, ...]:
    """Split camelCase, snake_case and prose alike."""
    split = " ".join(re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name[:200])).lower()
    joined = _PHRASES.sub(lambda phrase: phrase[0].replace(" ", ""), split).replace("ready to use", "ready")
    return tuple(_INFLECTIONS.get(word, word) for word in joined.split())


def is_whole(subject: tuple[str, ...], kind: str) -> bool:
    return all(
        word in _WHOLE or word in _WORK or any(_is_short_for(word, own) for own in words(kind)) for word in subject
    )


def _is_short_for(word: str, own: str) -> bool:
    """Postgres is short for Postgresql, but Data is only a part of Database."""
    return word == f"{own}s" or (own.startswith(word) and 3 * len(word) >= 2 * len(own))


def is_one_off(kind: str) -> bool:
    """Whether objects of this kind run to an end, so that running is not yet success."""
    named = words(kind.removesuffix("Set"))  # a JobSet is one as much as its Jobs are
    return bool(named) and named[-1] in _ONE_OFF and not {"cron", "scheduled", "scaled"} & set(named)


def is_record(kind: str) -> bool:
    return bool(_RECORDS.intersection(words(kind)[-1:]))


def is_recorded(said: tuple[str, ...], kind: str) -> bool:
    """Whether the words say that a record has been made. For any other kind, that is only a first step."""
    subject = tuple(word for word in said if word not in _RECORDED)
    return is_record(kind) and subject != said and is_whole(subject, kind)


def is_bad(said: tuple[str, ...]) -> bool:
    return said[:1] != ("no",) and bool(_BAD.intersection(said) or _BAD_INSIDE.search("".join(said)))


def is_plainly_bad(said: tuple[str, ...]) -> bool:
    """Bad, and neither denied nor over, as it is in CertificateNotExpired and ConflictResolved."""
    return is_bad(said) and not _NEGATIONS.intersection(said) and said[-1] not in _GOOD_PHASE | _MILESTONE


def is_done(said: tuple[str, ...]) -> bool:
    return bool(said) and said[-1] in _DONE and "not" not in said and not is_bad(said)


def is_under_way(said: tuple[str, ...]) -> bool:
    """Whether the words begin or end with work in hand, and do not deny it."""
    return bool(_BUSY.intersection((*said[:1], *said[-1:]))) and not _NEGATIONS.intersection(said)


def is_about_the_work(said: tuple[str, ...]) -> bool:
    """Whether the words name nothing but the controller's work on the whole object, or its failure."""
    return all(word in _WORK or word == "progressing" or is_failure((word,)) for word in said)


def is_asked_for(said: tuple[str, ...]) -> bool:
    """Whether the words tell of a pause or a stop."""
    return bool(_ASKED_FOR.intersection(said)) and not is_bad(said)


def is_switched_off(said: tuple[str, ...]) -> bool:
    return bool(_SWITCHED_OFF.search("".join(said)))


def is_not_set_up(said: tuple[str, ...]) -> bool:
    """Whether the words say that something is not there, be it unwanted or yet to come."""
    return bool(_NOT_SET_UP.search("".join(said)))


def is_about_use(said: tuple[str, ...]) -> bool:
    """Whether the words are about being usable, which nothing is while it is stopped."""
    return bool((_USABLE | {"unavailable", "notready", "unready", "down", "offline", "inactive"}).intersection(said))


def is_failure(said: tuple[str, ...]) -> bool:
    return said[:1] != ("no",) and "not" not in said and bool(re.search("fail|error|invalid|crash", "".join(said)))


def is_past_by_now(said: tuple[str, ...]) -> bool:
    """Whether the words name a first step or a single mishap, not work that can go on while it is usable."""
    return bool(said) and (said[-1] in _FIRST_STEPS or (is_bad(said) and "degraded" not in said) or "not" in said)


def is_success(said: tuple[str, ...], kind: str) -> bool:
    """Whether the words say that the whole has gone well."""
    return bool(_SUMMARY.intersection(said)) and tone(" ".join(said), kind) is Tone.GOOD


def names_a_fact(said: tuple[str, ...]) -> bool:
    """An ID, a time, a name or the like. What is not known to be one could carry health."""
    return bool(said) and said[-1] in _FACTS


def tells_of_an_error(message: str) -> bool:
    return bool(_ERROR_MESSAGE.search(message[:500]))


def _is_an_offer(said: tuple[str, ...]) -> bool:
    return said[-1:] == ("available",) and bool({"update", "updates", "upgrade", "version"} & set(said))


@lru_cache(maxsize=4096)
def tone(value: str, kind: str) -> Tone | None:
    said = words(value)
    if not said or _is_an_offer(said) or (said[0] == "no" and (is_bad(said[1:]) or said[1:] in _NO_WORK)):
        return None
    if is_bad(said) or _BAD_PHASE.intersection(said):
        return Tone.BAD
    work_is_over = said[0] in _WORK and said[-1] in _SUMMARY | {"done", "finished"} and is_whole(said[:-1], kind)
    if (_BUSY.intersection(said) and not work_is_over) or (len(said) == 1 and said[0] in _WORK):
        return Tone.BUSY
    if _OFF.intersection(said) or is_asked_for(said) or said in (("disabled",), ("off",), ("unknown",)):
        return Tone.OFF
    if said[0] in _STARTING_PHASE or (is_one_off(kind) and said[-1] in ("running", "active", "accepted", "started")):
        return Tone.BUSY
    if _GOOD_PHASE.intersection(said) and is_whole(tuple(word for word in said if word not in _GOOD_PHASE), kind):
        return Tone.GOOD
    return None


def _names_a_parent(subject: tuple[str, ...], kind: str) -> bool:
    """KafkaReady says nothing of a KafkaTopic, though RedisReady does of a RedisCluster."""
    *before, head = words(kind) or ("",)
    return bool(subject) and subject[-1] in before and head not in _WHOLE | {"server", "set", "operator", "community"}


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
        if not is_whole(said[:-1], kind) or _names_a_parent(said[:-1], kind):
            return Role.PART
        return Role.SUMMARY if said[-1] in _SUMMARY and set(said[:-1]) <= {"is"} else Role.WHOLE
    if said[-1] in _BUSY or said[0] in ("waiting", "pending") or (said[0] in _BUSY and said[-1] in _DIRECTION):
        return Role.BUSY
    return Role.PART if said[-1] in _MILESTONE else None
