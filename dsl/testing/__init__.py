"""Pytest as a front end of the test service."""
