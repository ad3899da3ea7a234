"""Upload times, as Brightspace writes them in folder names and Moodle in its worksheet."""

import re
import unicodedata
from datetime import datetime
from functools import cache
from itertools import product
from typing import Literal

LOCALES = [
    "en",
    "fr",
    "es",
    "pt",
    "de",
    "nl",
    "sv",
    "da",
    "nb",
    "it",
    "tr",
    "cy",
    "pl",
    "ru",
    "fi",
    "cs",
    "uk",
]
WIDTHS: list[Literal["wide", "abbreviated"]] = ["wide", "abbreviated"]
CONTEXTS: list[Literal["format", "stand-alone"]] = ["format", "stand-alone"]
# The last two digits are the minutes: `112 PM` is 1:12 PM.
TIME = re.compile(r"(?<![\d.-])(\d{1,2}?)(?:[:_.]| ?h ?)?(\d\d)\s*(?:([ap])\.? ?m\.?)?$", re.IGNORECASE)
YEAR = re.compile(r"(?<!\d)20\d\d(?!\d)")


def parse_time(text: str) -> datetime | None:
    """None where the text is not a time, or could be two."""
    text = unicodedata.normalize("NFKC", text).strip()
    clock = TIME.search(text)
    year = YEAR.search(text[: clock.start()]) if clock else None
    if not clock or not year:
        return None
    rest = text[: year.start()] + " " + text[year.end() : clock.start()]
    numbers = [int(number) for number in re.findall(r"\d+", rest)]
    # The month follows the weekday, and `mar.` can be either.
    months = [month for word in re.findall(r"[^\W\d]{3,}", rest)[-1:] if (month := _month(word.lower()))]
    if months and len(numbers) == 1:
        month, day = months[0], numbers[0]
    elif len(numbers) == 2 and year.start() == 0:
        month, day = numbers
    elif len(numbers) == 2 and (max(numbers) > 12 or numbers[0] == numbers[1]):
        month, day = sorted(numbers)
    else:
        return None
    hour = int(clock[1]) % 12 + 12 * (clock[3].lower() == "p") if clock[3] else int(clock[1])
    try:
        return datetime(int(year[0]), month, day, hour, int(clock[2]))
    except ValueError:
        return None


@cache
def _month(word: str) -> int | None:
    from babel.dates import get_month_names

    # Some languages inflect the month within a date, and Moodle writes it either way.
    for locale, width, context in product(LOCALES, WIDTHS, CONTEXTS):
        for number, name in get_month_names(width, context, locale).items():
            if name.lower().rstrip(".") == word:
                return int(number)
    return None
