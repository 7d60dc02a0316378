"""Gathers the plan from every source of targets, under the deadline that is known so far."""

import time
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import TypeVar

from waiter.base.errors import InputError, at
from waiter.cli.files import read_documents, read_manifests
from waiter.cli.options import Options, flags_of
from waiter.engine.model import Subject
from waiter.engine.session import FinalError, NotYetError, Session, UnfinishedError
from waiter.feeds.shapes import Shapes
from waiter.helm.marked import MarkedObjects
from waiter.helm.own_hook import OwnHook, Runner, is_own_hook
from waiter.helm.past import Past
from waiter.helm.record import Record
from waiter.helm.records import ELSEWHERE, Records
from waiter.helm.release import from_release
from waiter.kube.access import kubeconfig_reader, service_account
from waiter.kube.client import Client
from waiter.kube.credentials import Access
from waiter.kube.discovery import Discovery
from waiter.kube.errors import ApiError, NoClusterError
from waiter.plan.arguments import Selection, from_arguments
from waiter.plan.document import from_config_map
from waiter.plan.manifests import from_manifests
from waiter.plan.model import MarkedRelease, Part, Report, check_name, check_namespace
from waiter.plan.overrides import types_to_compare
from waiter.plan.plan import Plan, first, timeout_of
from waiter.readiness.shape import Shape
from waiter.resources.builtin import BUILT_IN_GROUPS, CONFIG_MAP
from waiter.resources.grants import GET, Grant
from waiter.resources.model import Resource
from waiter.resources.types import TypeName

T = TypeVar("T")
_REVOKED = (
    "Helm has deleted this hook's service account and roles, as it does once it has stopped waiting. "
    "Make {} longer than waiter.timeout plus the time that the pod takes to start"
)


@dataclass
class Sources:
    """The cluster is looked for only when it is first needed, so that errors in the input come first."""

    options: Options
    session: Session
    grants: list[Grant] = field(default_factory=list)
    """What it took to read the sources."""
    report: Report = field(default_factory=Report)
    hook: OwnHook = field(default_factory=OwnHook)
    """Known once the ConfigMaps have been read."""
    has_workloads: bool = False
    """Whether a release's own workloads are among the targets."""
    record: Record | None = None

    @cached_property
    def access(self) -> Access:
        choice = self.options.kubeconfig, self.options.context
        return service_account(*choice) or self.session.fetch(
            Subject("", "kubeconfig"), kubeconfig_reader(*choice), repeatable=False
        )

    @cached_property
    def client(self) -> Client:
        self.session.link = client = Client(self.access)
        return client

    @cached_property
    def namespace(self) -> str:
        return str(self.options.namespace or self.access.namespace)

    @cached_property
    def discovery(self) -> Discovery:
        return Discovery(self.client)

    def settle_namespace(self) -> None:
        """For a command that also works with no cluster."""
        try:
            self.options.namespace = self.namespace
        except NoClusterError:
            self.options.namespace = "default"

    def served(self, kinds: Collection[TypeName], *, with_relatives: bool = False) -> list[Resource]:
        """A cluster knows plurals, short names and scopes."""
        since = time.monotonic()

        def ask(discovery: Discovery) -> list[Resource]:
            found = list(filter(None, (discovery.resolve(kind, since) for kind in kinds)))
            groups = {each.group for each in found if with_relatives} - BUILT_IN_GROUPS
            return found + [each for group in groups for each in discovery.relatives(group, since)]

        return (self.if_there_is_a_cluster(ask) if kinds else None) or []

    def shapes(self, served: Collection[Resource]) -> dict[Resource, Shape]:
        def ask(discovery: Discovery) -> dict[Resource, Shape]:
            return Shapes(discovery).of_each(served)

        return (self.if_there_is_a_cluster(ask) if served else None) or {}

    def if_there_is_a_cluster(self, ask: Callable[[Discovery], T]) -> T | None:
        """A command that only looks once also does without a cluster that does not answer."""
        try:
            return self.session.fetch(Subject("", "discovery"), partial(ask, self.discovery))
        except NoClusterError:
            return None
        except UnfinishedError as unfinished:
            if unfinished.outcome.signal or self.session.timeout:
                raise
            return None

    @cached_property
    def records(self) -> Records:
        return Records(self.client, self.options.storage_namespace or self.namespace, self.options.release, self.hook)

    def plan(self, timeout: float | None = None) -> Plan:
        """A `timeout` here overrides all others."""
        options, flags = self.options, flags_of(self.options)
        parts: list[Part] = []

        def add(*more: Part) -> None:
            parts.extend(more)
            self.session.timeout = timeout_of(parts, flags) if timeout is None else timeout
            options.report_only |= any(part.report_only for part in more)
            self.report = first(part.report for part in parts) or Report()

        selection = Selection(options.selector or "", options.field_selector or "", options.all, options.all_namespaces)
        add(from_arguments(options.targets, selection))
        if not (options.targets or options.filename or options.config or options.configmap or options.release):
            raise InputError("there is nothing to wait for: give targets, -f, --config, --configmap or --release")
        if not options.release and (options.revision or options.storage_namespace or options.workloads):
            raise InputError("--revision, --storage-namespace and --workloads need --release")
        if options.at_work and not options.revision:
            raise InputError("--at-work needs --release and --revision")
        add(*read_documents(options, self.session))
        if options.filename:
            add(from_manifests(read_manifests(options, self.session).objects, compare_crds=options.compare_crds))
        for reference in options.configmap:
            add(self.config_map(reference))
        for release in [part.release for part in parts if part.release]:
            add(self._marked(release))
        if options.release and not options.history_only:
            add(self._release(wants_it_gone=flags.goal.is_only("delete")))
        self.has_workloads = options.workloads or any(part.release and part.release.workloads for part in parts)
        return Plan.of(parts, flags, lambda: self.namespace, self.served(types_to_compare(parts)))

    def config_map(self, reference: str) -> Part:
        namespace, _, name = reference.rpartition("/")
        with at("--configmap"):
            check_name(name)
            check_namespace(namespace)
        namespace, client = namespace or self.namespace, self.client
        self.grants.append(Grant(CONFIG_MAP, GET, namespace, name))

        def read() -> Part | None:
            found = client.find(CONFIG_MAP, namespace, name)
            if found and is_own_hook(found):
                self.hook = OwnHook.of(found)
            with at(f"ConfigMap {namespace}/{name}"):
                return from_config_map(found) if found else None

        part = self.session.fetch(Subject("v1", CONFIG_MAP.kind, namespace, name), read)
        return self._as_its_runner_needs(part) if self.hook.name == name else part

    def _as_its_runner_needs(self, part: Part) -> Part:
        if self.hook.runner is Runner.APPLY:
            return part._replace(warnings=(self.hook.not_helm,))
        is_for_the_charts_crds = self.hook.stage == "crds" and all(each.needs_only_discovery for each in part.targets)
        if self.hook.runner is Runner.ARGO_CD and is_for_the_charts_crds:
            warning = "Argo CD applies crds/ itself, after this hook, so there is nothing to wait for"
            return part._replace(targets=(), may_be_empty=True, warnings=(warning,))
        self.client.if_revoked = _REVOKED.format(
            "the HelmRelease's timeout" if self.hook.flux_namespace else "Helm's --timeout"
        )
        return part

    def _marked(self, release: MarkedRelease) -> Part:
        marked = MarkedObjects(self.client, self.discovery, release, self.hook)
        part = self.session.fetch(Subject("", "release", release.namespace, release.name), marked.read)
        self.grants += marked.grants
        return part

    def _release(self, *, wants_it_gone: bool) -> Part:
        records, revision, options = self.records, self.options.revision, self.options

        def read() -> Part:
            self.record = record = self._open_record()
            if not record and wants_it_gone:
                warning = f"Helm has no record of {records.release}, so any object that it left behind is not known"
                return Part(may_be_empty=True, warnings=(warning,))
            if not record:
                raise NotYetError("it does not exist yet", ELSEWHERE)
            if options.once_deployed:
                _require_deployed(record)
            with at(f"release {records.release}"):
                return from_release(
                    record, compare_crds=options.compare_crds, wants_it_gone=wants_it_gone, workloads=options.workloads
                )

        part = self.session.fetch(records.subject(revision), read)
        self.grants += records.grants(revision, at_work=options.at_work)
        return part

    def _open_record(self) -> Record | None:
        revision = self.options.revision
        is_at_work = revision and (self.options.at_work or self.hook.name)  # the chart of 0.1 does not pass --at-work
        return self.records.at_work(revision) if is_at_work else self.records.open(revision)

    def past(self) -> Past:
        """It only ever excuses, so where it cannot be had the wait goes on without it."""
        if not self.options.release:
            return Past.unknown("it goes by Helm's records, and no release is named")
        records = self.records

        def read() -> Past:
            try:
                record = self.record or self._open_record()
                return (
                    records.past(record) if record else Past.unknown(f"Helm has no record here. {records.where_else}")
                )
            except FinalError as error:
                return Past.unknown(error.verdict.reason)
            except ApiError as error:
                if error.status != 403:
                    raise
                return Past.unknown(f"Helm's earlier records may not be read. {records.where_else}")

        return self.session.fetch(records.subject(None), read)


def _require_deployed(record: Record) -> None:
    """Until Helm has finished, the objects may still be the last revision's, and ready."""
    said = f"revision {record.revision} is {record.status}"
    if record.is_at_work or record.status == "uninstalled":
        raise NotYetError(f"Helm has not deployed it yet: {said}")
    if record.status == "failed":
        raise FinalError(said, "what is live may differ from what its record lists; upgrade or roll back that release")
