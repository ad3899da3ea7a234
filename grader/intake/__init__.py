"""Turns folders and archives into submissions held in memory. Runs no student code."""
