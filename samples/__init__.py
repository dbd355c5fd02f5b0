"""Synthetic group discussions for the demo and the tests."""
