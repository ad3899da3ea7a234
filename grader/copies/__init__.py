"""Finds submissions that share what should differ. Nothing here bears on a score."""
