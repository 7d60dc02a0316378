"""Parses the command line, wires the layers together, and maps the outcome to an exit code."""
