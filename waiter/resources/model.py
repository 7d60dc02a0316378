"""A kind as a server describes it."""

from typing import NamedTuple


class Resource(NamedTuple):
    """A kind at one version."""

    group: str
    version: str
    plural: str
    kind: str
    namespaced: bool = True
    aliases: tuple[str, ...] = ()
    verbs: tuple[str, ...] = ()
    has_status_subresource: bool = True

    @property
    def name(self) -> str:
        return f"{self.plural}.{self.group}" if self.group else self.plural

    @property
    def api_version(self) -> str:
        return f"{self.group}/{self.version}" if self.group else self.version

    @property
    def spellings(self) -> tuple[str, ...]:
        return (self.plural, self.kind.lower(), *self.aliases)
