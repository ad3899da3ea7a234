"""What a person decides, and how it is laid over the grader's verdict."""
