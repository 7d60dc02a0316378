"""waiter plan"""

import json
from collections.abc import Iterator, Sequence

import yaml

from waiter.base.errors import InputError
from waiter.base.fields import Json
from waiter.cli.files import read_manifests
from waiter.cli.options import Options
from waiter.cli.sources import Sources
from waiter.engine.model import End, Outcome
from waiter.engine.session import Session
from waiter.gating.audit import lacking, too_short, types_in_hooks
from waiter.gating.forecast import Forecast, forecast, values_for
from waiter.gating.hook import image_values
from waiter.gating.kinds import GatedKind, custom_types, kinds_of, schemas_in
from waiter.plan.rbac import Known
from waiter.readiness.shape import Shape
from waiter.report.log import print_result
from waiter.report.output import Reporter
from waiter.report.text import as_json_text, printable
from waiter.resources.builtin import BUILT_IN_GROUPS
from waiter.resources.model import Resource
from waiter.resources.types import defined_in

_ADVICE = (
    "# `owned` also holds each object for the workloads that it owns, and `rbac.diagnose` names the pod at fault.\n"
    "# Both are recommended. They let the hook list the workloads and Events of its namespaces.\n"
)


def run(options: Options, session: Session, reporter: Reporter) -> Outcome:
    if not options.filename:
        raise InputError(
            "there is nothing to plan: try `helm template RELEASE CHART --include-crds | waiter plan -f -`"
        )
    objects = read_manifests(options, session, from_helm=True)
    sources, session.timeout = Sources(options, session), 0
    sources.settle_namespace()
    asked = custom_types(objects) | types_in_hooks(objects)
    known = Known(sources.served(asked, with_relatives=True), defined_in(objects))
    kinds = kinds_of(objects, known)
    values = {
        "waiter": ({"image": image_values(options.image)} if options.image else {})
        | values_for(kinds, known, options.namespace)
    }
    guesses = [_guess(kind) for kind in kinds if kind.is_guessed]
    if options.output == "values":
        for guess in guesses:
            reporter.log.warning("guessed", reason=guess)
        print_result(_as_yaml(values))
    else:
        forecasts = _forecasts(kinds, known, objects, sources)
        said = (
            _as_json(kinds, forecasts, values)
            if options.output == "json"
            else _as_text(kinds, forecasts, guesses, values)
        )
        print_result(said)
    for warning in too_short(objects, kinds):
        reporter.log.warning("warning", reason=warning)
    with_guesses = Known(known.served, [*known.defined, *(each.resource for each in kinds if each.is_guessed)])
    if missing := list(lacking(objects, kinds, with_guesses)):
        raise InputError("; ".join(missing))
    return Outcome(End.READY, [])


def _forecasts(kinds: Sequence[GatedKind], known: Known, objects: Sequence[Json], sources: Sources) -> list[Forecast]:
    """The live schema is the one that will count, since Helm never upgrades crds/."""
    custom = [each.resource for each in kinds if each.resource.group not in BUILT_IN_GROUPS]
    live, given = sources.shapes([each for each in custom if each in known.served]), schemas_in(objects)

    def shape(resource: Resource) -> Shape | None:
        schema = given.get((resource.api_version, resource.kind))
        return live.get(resource) or (None if schema is None else Shape.of(schema, resource.kind))

    return [forecast(kind, shape(kind.resource)) for kind in kinds]


def _guess(kind: GatedKind) -> str:
    scope = "namespaced" if kind.resource.namespaced else "cluster-scoped"
    unknown = f"no cluster serves {kind.resource.kind} and its CRD is not in the input"
    return f"{unknown}, so it is taken to be {kind.resource.name}, and {scope}"


def _as_yaml(values: Json) -> str:
    return (_ADVICE if "owned" in values["waiter"] else "") + yaml.safe_dump(values, sort_keys=False)


def _as_text(kinds: Sequence[GatedKind], forecasts: Sequence[Forecast], guesses: Sequence[str], values: Json) -> str:
    def rows() -> Iterator[str]:
        for kind, (how, risk, override) in zip(kinds, forecasts, strict=True):
            yield f"{kind.resource.name} ({len(kind.objects)}): {how}"
            if risk:
                yield f"  may never be recognised: {risk}"
                yield f"  if so, add to waiter.overrides: {json.dumps(override)}"
        yield from [] if kinds else ["This manifest has no CRD and no custom resource to wait for."]
        yield from (f"guessed: {guess}" for guess in guesses)

    return (
        "".join(f"{printable(row)}\n" for row in rows())
        + f"\nThe values that gate it (`-o values` prints only these):\n\n{_as_yaml(values)}"
    )


def _as_json(kinds: Sequence[GatedKind], forecasts: Sequence[Forecast], values: Json) -> str:
    listed = [
        {
            "resource": kind.resource.name,
            "kind": kind.resource.kind,
            "count": len(kind.objects),
            "guessed": kind.is_guessed,
            "judged": how,
        }
        | ({"risk": risk, "override": override} if risk else {})
        for kind, (how, risk, override) in zip(kinds, forecasts, strict=True)
    ]
    return as_json_text({"kinds": listed, "values": values}) + "\n"
