"""The result of estimate_order, whose structure is the student's own."""
