"""Fetches all that the tests need, since they run with no network."""

from tests.support import tools
from tests.support.image import Image, why_unavailable

tools.fetch_ahead("etcd", "helm4")
if not why_unavailable():
    Image()
