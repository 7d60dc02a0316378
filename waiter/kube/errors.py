"""A request that did not succeed."""

from waiter.base.errors import InputError
from waiter.resources.grants import Grant


class ApiError(Exception):
    """Its text is safe to log."""

    def __init__(self, message: str, *, status: int = 0, reason: str = "", refused: bool = False) -> None:
        super().__init__(message)
        self.status = status
        self.reason = reason
        """From the server's own Status object. A proxy's error page has none, so its 404 proves nothing."""
        self.refused = refused or status in (401, 403)
        self.retry_after = 0.0
        self.grant: Grant | None = None
        self.advice = ""

    @property
    def hint(self) -> str:
        return ". ".join(filter(None, (str(self.grant or ""), self.advice)))


class NoClusterError(InputError):
    """Nothing says where a cluster is."""
