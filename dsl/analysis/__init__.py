"""Odds and trials, as tables and charts."""
