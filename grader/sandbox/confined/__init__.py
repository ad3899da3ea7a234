"""The far side of the sandbox.

It runs under the course's own interpreter, as the top-level package `confined`, so it imports only
the standard library, numpy and its siblings, and keeps to Python 3.9.
"""
