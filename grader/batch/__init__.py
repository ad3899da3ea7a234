"""Grading a class: what to grade, where, the marks that people add, and what is written."""
