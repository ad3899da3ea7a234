"""The student's PDF: where each deliverable is, and whether its numbers are those of their own code."""
