"""The language that users and the catalogue write, and the verdicts that it gives."""
