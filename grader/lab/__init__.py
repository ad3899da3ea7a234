"""All that knows this lab: its functions, their comparisons, the specifications and the deliverables."""
