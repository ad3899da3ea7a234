"""Judges the seven functions against the answer key. This is the part that knows about EM."""
