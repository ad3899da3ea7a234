"""The result of estimate_order, whose structure is the student's own.

contents -> columns -> mixtures and series -> parse -> offered read it, and never see the key.
compare and its parts then set what they found beside the `expected` search.
"""
