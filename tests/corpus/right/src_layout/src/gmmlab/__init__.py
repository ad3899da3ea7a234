"""Gaussian mixtures for Lab 6."""
