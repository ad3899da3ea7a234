"""How much of one student's files is taken in."""

MEGABYTE = 1 << 20

# Past any of these, the submission is refused.
MAX_FILES = 20_000
MAX_PATH_DEPTH = 30
MAX_CODE_BYTES = {".py": 2 * MEGABYTE, ".ipynb": 50 * MEGABYTE}  # of one file
MAX_ARCHIVE_BYTES = 200 * MEGABYTE
MAX_UNPACKED_BYTES = 1000 * MEGABYTE  # of one archive
MAX_ARCHIVE_DEPTH = 3
MAX_MEMBERS = 5 * MAX_FILES  # of one archive, clutter included
MAX_READ_BYTES = 300 * MEGABYTE  # in all, of code, archives, and the documents and data always read

# Past any of these, a file is listed but not read.
MAX_REPORT_BYTES = 100 * MEGABYTE
MAX_ALL_REPORTS_BYTES = 300 * MEGABYTE
MAX_LONG_TEXT_BYTES = 20 * MEGABYTE  # in all, of the longer documents and JSON files
MAX_NAMED_BYTES = 50 * MEGABYTE  # in all, of the files that the code names
MAX_UNNAMED_BYTES = 2 * MEGABYTE  # in all, of the rest
