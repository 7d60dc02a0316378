"""Where the API server is, and who we are to it."""

from dataclasses import dataclass
from typing import Any, Protocol


@dataclass(frozen=True, repr=False)
class Credentials:
    configuration: Any
    """As the `kubernetes` package has loaded it."""
    headers: tuple[tuple[str, str], ...] = ()
    """For impersonation."""
    if_unauthorized: str = "the credentials are missing, wrong or expired"


class Access(Protocol):
    namespace: str
    running_plugin: str

    def credentials(self) -> Credentials:
        """Read them afresh."""
