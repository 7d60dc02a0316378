# Wait after `helm rollback` too. There the hook only reports, since a failure would lock the release.
# A rollback runs the hooks of the revision that it goes back to, so that one must have had this.
waiter:
  hook:
    events: [post-install, post-upgrade, post-rollback]
