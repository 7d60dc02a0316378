"""What is beneath the targets: one graph of owners, which `owned` and the diagnosis ask."""
