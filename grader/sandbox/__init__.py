"""Runs untrusted Python in a confined process and brings back plain data."""
