"""Reads the specifications that students write, in any style, and checks their content."""
