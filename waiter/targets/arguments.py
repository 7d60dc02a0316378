"""Targets written as kubectl takes them."""

from dataclasses import dataclass

from waiter.base.errors import InputError, at
from waiter.base.fields import show
from waiter.resources.types import TypeName
from waiter.targets.model import Part, Target, check_name


@dataclass(frozen=True)
class Selection:
    selector: str = ""
    field_selector: str = ""
    everything: bool = False
    all_namespaces: bool = False

    def __bool__(self) -> bool:
        return bool(self.selector or self.field_selector or self.everything)


def from_arguments(words: list[str], selection: Selection) -> Part:
    if not words:
        if selection or selection.all_namespaces:
            raise InputError("-l, --field-selector, --all and -A need a TYPE to select from")
        return Part()
    if any("/" in word for word in words):
        if stray := next((word for word in words if "/" not in word), None):
            raise InputError(f"{show(stray)}: write either TYPE/NAME for each target, or one TYPE and then names")
        pairs = [(word.partition("/")[0], word.partition("/")[2]) for word in words]
    else:
        pairs = [(kind, name) for kind in words[0].split(",") for name in words[1:]]
    if pairs and selection:
        raise InputError("names cannot be combined with -l, --field-selector or --all")
    if not pairs and not selection:
        raise InputError(f"{show(words[0])}: which ones? Give names, -l SELECTOR, --field-selector or --all")
    types = {kind: TypeName.parse(kind) for kind in dict.fromkeys([kind for kind, _ in pairs] or words[0].split(","))}
    targets = []
    for kind, name in dict.fromkeys(pairs) or [(kind, "") for kind in types]:
        with at(f"{kind}/{name}" if pairs else kind):
            named = check_name(name) if pairs else ""
            targets.append(
                Target(types[kind], named, "", selection.all_namespaces, selection.selector, selection.field_selector)
            )
    return Part(tuple(targets))
