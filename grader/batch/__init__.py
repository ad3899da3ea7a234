"""A class and its output folder: receiving a download, grading, comparing, publishing and exporting."""
