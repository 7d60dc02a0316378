"""Types of object, the built-in kinds, and the permissions to read them."""
