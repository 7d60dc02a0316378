"""What is read once, to explain an outcome: Events, and the hooks of a release."""
