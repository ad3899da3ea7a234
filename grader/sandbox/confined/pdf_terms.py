"""What both sides of the sandbox call the things on a PDF's page."""

from enum import Enum, IntEnum

# A word's style is a sum of these.
BOLD, ITALIC, FIXED_WIDTH, TURNED = 1, 2, 4, 8
MAX_PICTURES = 12  # that are hashed on one page


class Graphic(IntEnum):
    PATH = 0
    IMAGE = 1
    FORM = 2  # a group that is drawn as one, such as an included PDF figure


class Problem(Enum):
    DAMAGED = "damaged"
    LOCKED = "locked"
    TOO_MANY_PAGES = "too many pages"
