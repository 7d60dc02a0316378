# Hold `helm rollback` too. It runs the hooks of the revision that it goes back to, so that one must have had this.
waiter:
  hook:
    events: [post-install, post-upgrade, post-rollback]
