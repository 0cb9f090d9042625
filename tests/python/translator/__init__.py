"""Whole programs and recorded ops, from the legacy format and back to it."""
