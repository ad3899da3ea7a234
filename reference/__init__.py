"""Instructors only: the solution, and everything that is computed from it."""
