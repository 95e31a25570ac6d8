"""A package, so that mypy can tell these scripts from those of the same name in tests/bench."""
