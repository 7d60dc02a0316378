"""Which fields an OpenAPI schema has."""

from collections.abc import Iterator

from waiter.base.fields import Json, mapping, mappings

_ANY_FIELD = "$ref"


def field_tree(schema: Json) -> Json:
    """A schema's field names alone. Lists and maps are stepped through."""
    while inner := mapping(schema, "items") or mapping(schema, "additionalProperties"):
        schema = inner
    if any("$ref" in part for part in (schema, *mappings(schema, "allOf"))):
        return {_ANY_FIELD: {}}  # the server's own schema of object metadata
    return {name: field_tree(mapping(field)) for name, field in mapping(schema, "properties").items()}


def missing_fields(present: Json, wanted: Json, path: str = "") -> Iterator[str]:
    """The paths in one tree of names that the other lacks."""
    if _ANY_FIELD not in present:
        for name, children in wanted.items():
            if name in present:
                yield from missing_fields(present[name], children, f"{path}{name}.")
            else:
                yield _deepest(children, path + name)


def _deepest(children: Json, path: str) -> str:
    """Name a missing field by the deepest path that says no less."""
    while len(children) == 1:
        ((name, children),) = children.items()
        path += f".{name}"
    return path
