"""Pure functions from an object, and what is known of its kind, to a verdict. No I/O and no clock."""
