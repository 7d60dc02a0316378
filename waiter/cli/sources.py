"""Gathers the plan from every source of targets, under the deadline that is known so far."""

from dataclasses import dataclass, field
from functools import cached_property, partial

from waiter.base.errors import InputError, at
from waiter.cli.files import read_documents, read_manifests
from waiter.cli.options import Options, flags_of
from waiter.engine.model import Subject
from waiter.engine.session import Session
from waiter.feeds.records import ELSEWHERE, Records
from waiter.kube.access import Access, find_access
from waiter.kube.client import Client
from waiter.plan.arguments import Selection, from_arguments
from waiter.plan.document import from_config_map
from waiter.plan.manifests import from_manifests
from waiter.plan.model import Part, Plan, check_name, check_namespace, timeout_of
from waiter.plan.release import from_release
from waiter.resources.grants import GET, Grant
from waiter.resources.types import CONFIG_MAP


@dataclass
class Sources:
    """The cluster is looked for only when it is first needed, so that errors in the input come first."""

    options: Options
    session: Session
    grants: list[Grant] = field(default_factory=list)
    """What it took to read the sources."""

    @cached_property
    def access(self) -> Access:
        found = partial(find_access, self.options.kubeconfig, self.options.context)
        return self.session.fetch(Subject("", "kubeconfig"), found, repeatable=False)

    @cached_property
    def client(self) -> Client:
        client = Client(self.access)
        self.session.waiting_for, self.session.before_restart = client.waiting_for, client.drop_idle_connections
        self.session.clock_offset = lambda: client.clock_offset
        return client

    @cached_property
    def namespace(self) -> str:
        return str(self.options.namespace or self.access.namespace)

    @cached_property
    def records(self) -> Records:
        return Records(self.client, self.options.storage_namespace or self.namespace, self.options.release)

    def plan(self, timeout: float | None = None) -> Plan:
        """A `timeout` here overrides all others."""
        options, flags = self.options, flags_of(self.options)
        parts: list[Part] = []

        def add(*more: Part) -> None:
            parts.extend(more)
            self.session.timeout = timeout_of(parts, flags) if timeout is None else timeout

        selection = Selection(options.selector or "", options.field_selector or "", options.all, options.all_namespaces)
        add(from_arguments(options.targets, selection))
        if not (options.targets or options.filename or options.config or options.configmap or options.release):
            raise InputError("there is nothing to wait for: give targets, -f, --config, --configmap or --release")
        if not options.release and (options.revision or options.storage_namespace):
            raise InputError("--revision and --storage-namespace need --release")
        add(*read_documents(options, self.session))
        if options.filename:
            add(from_manifests(read_manifests(options, self.session), compare_crds=options.compare_crds))
        for reference in options.configmap:
            add(self._config_map(reference))
        if options.release:
            add(self._release())
        return Plan.of(parts, flags, lambda: self.namespace)

    def _config_map(self, reference: str) -> Part:
        namespace, _, name = reference.rpartition("/")
        with at("--configmap"):
            check_name(name)
            check_namespace(namespace)
        namespace, client = namespace or self.namespace, self.client
        self.grants.append(Grant(CONFIG_MAP, GET, namespace, name))

        def read() -> Part | None:
            found = client.find(CONFIG_MAP, namespace, name)
            with at(f"ConfigMap {namespace}/{name}"):
                return from_config_map(found) if found else None

        return self.session.fetch(Subject("v1", CONFIG_MAP.kind, namespace, name), read)

    def _release(self) -> Part:
        records, revision = self.records, self.options.revision

        def read() -> Part | None:
            record = records.open(revision)
            with at(f"release {records.release}"):
                return from_release(record, compare_crds=self.options.compare_crds) if record else None

        part = self.session.fetch(records.subject(revision), read, hint=ELSEWHERE)
        self.grants += records.grants(revision)
        return part
