"""Measurements of accuracy and speed. docs/figures.md has the commands and the results."""
