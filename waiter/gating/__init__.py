"""Gating a chart from its rendered manifest: the forecast of `waiter plan`, and the post-renderer's hook."""
