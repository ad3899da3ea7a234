"""Prose of any format, as blocks that know their line, or their page and box."""
