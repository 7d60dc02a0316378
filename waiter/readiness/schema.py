"""Which fields an OpenAPI schema has."""

from collections.abc import Iterator

from waiter.base.fields import Json, mapping


def missing_fields(schema: Json, wanted: Json, path: str = "") -> Iterator[str]:
    """The paths in `wanted`, a tree of names, that the schema lacks. Lists and maps are stepped through."""
    schema = _innermost(schema)
    if "$ref" in schema or any("$ref" in part for part in schema.get("allOf") or ()):
        return  # the server's own schema of object metadata
    properties = mapping(schema, "properties")
    for name, children in wanted.items():
        if name in properties:
            yield from missing_fields(mapping(properties, name), children, f"{path}{name}.")
        else:
            yield from _leaves(children, path + name)


def _leaves(children: Json, path: str) -> Iterator[str]:
    """Name a missing field by the deepest path that says no less."""
    while len(children) == 1:
        ((name, children),) = children.items()
        path += f".{name}"
    yield path


def field_tree(schema: Json) -> Json:
    """A schema's field names alone."""
    schema = _innermost(schema)
    return {name: field_tree(mapping(field)) for name, field in mapping(schema, "properties").items()}


def _innermost(schema: Json) -> Json:
    """Step through lists and maps."""
    while inner := mapping(schema, "items") or mapping(schema, "additionalProperties"):
        schema = inner
    return schema
