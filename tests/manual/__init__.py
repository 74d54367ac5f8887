"""The parts of tests/docs.py."""
