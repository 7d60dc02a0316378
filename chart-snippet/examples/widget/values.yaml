size: small

waiter:
  image:
    repository: registry.example.com/waiter
