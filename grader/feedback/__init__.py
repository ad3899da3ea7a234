"""Thin renderers of a Result: HTML, the terminal, CI formats and Gradescope."""
