"""Entries of the catalogue as facts, and what differs between two catalogues."""
