# This takes the same `waiter:` values as the library chart, whose values.yaml lists them. For example:
#
#   waiter:
#     image: {repository: registry.example.com/waiter}
#     targets:
#       - {crd: certificates.cert-manager.io, for: [served]}
waiter:
  guard: {enabled: false}  # the gate has no CRD to lose
