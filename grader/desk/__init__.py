"""The marking desk: a local web page on an output folder."""
