"""The autograder for the lab on Gaussian mixtures, EM and MDL."""

__version__ = "2.0.0"
