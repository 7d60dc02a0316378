"""waiter rbac"""

import json
import sys
import time
from typing import Any

import yaml

from waiter.cli.options import Options
from waiter.cli.sources import Sources
from waiter.engine.model import End, Outcome, Subject
from waiter.engine.session import Session, UnfinishedError
from waiter.kube.access import NoClusterError
from waiter.kube.discovery import Discovery
from waiter.plan.rbac import grants_for, known_kind
from waiter.report.output import Reporter, write
from waiter.resources.grants import rules
from waiter.resources.types import Resource, TypeName


def run(options: Options, session: Session, reporter: Reporter) -> Outcome:
    sources = Sources(options, session)
    session.timeout = 0
    try:
        options.namespace = sources.namespace
    except NoClusterError:
        options.namespace = "default"
    plan = sources.plan(timeout=0)
    unknown = {target.type for target in plan.targets if not known_kind(plan, target.type)}
    served = _ask_the_cluster(sources, unknown) if unknown else {}
    roles: list[Any] = [
        {
            "apiVersion": "rbac.authorization.k8s.io/v1",
            "kind": "Role" if namespace else "ClusterRole",
            "metadata": {"name": options.name} | ({"namespace": namespace} if namespace else {}),
            "rules": listed,
        }
        for namespace, listed in rules([*sources.grants, *grants_for(plan, served, events=options.events)]).items()
    ]
    for kind in sorted(map(str, unknown - served.keys())):
        reason = "no cluster serves it, so it is taken as plural.group, and as namespaced unless `scope` says not"
        reporter.log.warning("assumed", object=kind, reason=reason)
    if not roles:
        reporter.log.info("these targets need no permission")
    if options.output == "json":
        write(sys.stdout, json.dumps({"apiVersion": "v1", "kind": "List", "items": roles}) + "\n")
    else:
        write(sys.stdout, yaml.safe_dump_all(roles, sort_keys=False, default_flow_style=None))
    return Outcome(End.READY, [])


def _ask_the_cluster(sources: Sources, kinds: set[TypeName]) -> dict[TypeName, Resource]:
    """A cluster knows plurals, short names and scopes. Without one, the types must be written in full."""
    try:
        discovery, since = Discovery(sources.client), time.monotonic()
        return sources.session.fetch(
            Subject("", "discovery"),
            lambda: {kind: found for kind in kinds if (found := discovery.resolve(kind, since))},
        )
    except NoClusterError:
        return {}
    except UnfinishedError as unfinished:
        if unfinished.outcome.signal:
            raise
        return {}
