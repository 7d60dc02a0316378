"""Where the API server is, and who we are to it."""

from dataclasses import dataclass
from typing import Protocol


@dataclass(frozen=True, repr=False)
class Connection:
    server: str
    headers: tuple[tuple[str, str], ...] = ()
    """Credentials and impersonation."""
    authority: str | None = None
    certificate: str | None = None
    key: str | None = None
    verify: bool = True
    server_name: str | None = None
    proxy: str | None = None
    if_unauthorized: str = "the credentials are missing, wrong or expired"


class Access(Protocol):
    namespace: str
    running_plugin: str

    def connection(self) -> Connection:
        """Read the credentials afresh."""
