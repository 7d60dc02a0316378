"""waiter post-render"""

import sys

from waiter.base.errors import InputError, at
from waiter.base.fields import Json, mapping
from waiter.base.parsing import parse
from waiter.cli.options import Options
from waiter.cli.sources import Sources
from waiter.engine.model import End, Outcome, Subject
from waiter.engine.session import Session
from waiter.gating.hook import hook_for, image_values
from waiter.gating.kinds import custom_types, kinds_of
from waiter.plan.manifests import helms_objects, read_bytes
from waiter.plan.rbac import Known
from waiter.report.output import Reporter
from waiter.resources.types import defined_in

_FROM_HELM_4 = "postrenderer.helm.sh/postrender-filename"
_NEEDS_HELM_4 = (
    "the post-renderer needs Helm 4, and this manifest does not come from it. Helm 3 would install the hook as an "
    "ordinary Job, and the release would pass whatever that found. Use the gate chart, the library chart with the "
    "values from `waiter plan`, or `waiter wait --release NAME` after Helm"
)


def run(options: Options, session: Session, reporter: Reporter) -> Outcome:
    values = _values(options)
    manifest = session.fetch(Subject("", "input"), lambda: read_bytes("-"), repeatable=False)
    with at("the manifest"):
        objects = helms_objects(manifest)
    if objects and _FROM_HELM_4.encode() not in manifest:
        raise InputError(_NEEDS_HELM_4)
    session.timeout = 0
    known = Known(Sources(options, session).served(custom_types(objects), with_relatives=True), defined_in(objects))
    kinds = kinds_of(objects, known)
    for kind in (each for each in kinds if each.is_guessed):
        reporter.log.warning("guessed", object=kind.resource.kind, reason=f"it is taken to be {kind.resource.name}")
    if children := known.named_children(kind.resource for kind in kinds):
        values["rbac"] = {"children": children} | mapping(values, "rbac")
    hook = hook_for(objects, kinds, values, options.namespace)
    sys.stdout.buffer.write(manifest + (b"\n" + hook.encode() if hook else b""))
    sys.stdout.flush()
    return Outcome(End.READY, [])


def _values(options: Options) -> Json:
    """Those under `waiter:`, or else the whole file."""
    values: Json = {}
    if options.values:
        with at(f"--values {options.values}"):
            documents = parse(read_bytes(options.values))
            if len(documents) != 1 or not isinstance(given := mapping(documents[0]).get("waiter", documents[0]), dict):
                raise InputError("must be one mapping, with the values under `waiter:`")
            values = given
    if options.image:
        values["image"] = mapping(values, "image") | {"registry": ""} | image_values(options.image)
    return values
