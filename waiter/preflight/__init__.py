"""Before a release, from its rendered manifest: `waiter plan` and the post-renderer."""
