"""Code and prose as streams of words, without what a disguise changes: names, layout and punctuation.

Patterns do this, and not Python's tokenizer, so that code with a syntax error is read like any other.
"""

import builtins
import keyword
import re
from itertools import pairwise
from typing import NamedTuple

from grader.copies.work import Kind, Text, Work

COMMENT_OR_STRING = re.compile(
    r"""\#.*
      | ('''|\"\"\") (?: \\[\s\S] | [^\\] )*? (?: \1 | \\?\Z )
      | (['"]) (?: \\[\s\S] | [^\\\n] )*? (?: \2 | \\?$ )""",
    re.VERBOSE | re.MULTILINE,
)
IMPORT = re.compile(r"^[ \t]*+(?:from \S++ )?import (?:\([^()]*+\)|.*)", re.MULTILINE)
STATEMENT_START = re.compile(r"^[^\s)\]}]", re.MULTILINE)
DEFINITION = re.compile(r"(?:def|class) +(\w+)")
NAME = re.compile(r"[^\W\d]\w*")
# Brackets, commas and a string's prefix are left out, since formatters add and remove them.
CODE_WORD = re.compile(r"\b[rfbuRFBU]{1,2}\x00|(?P<word>\.?[^\W\d]\w*|\d[\d.]*|[-+*/@%<>=!&|^~]+)")
# Numbers and single letters are left out: the seed fixes the results, and the handout the symbols.
PROSE_WORD = re.compile(r"[^\W\d_]{2,}")
BLANK = "\x00"  # stands where a comment or a string began
FIXED_NAMES = frozenset(keyword.kwlist) | {name for name in vars(builtins) if not name.startswith("_")}
NAME_MEMORY = 12  # a name that was last used this many words back counts as new


class Span(NamedTuple):
    """Of characters in a text."""

    start: int
    end: int


class Stream(NamedTuple):
    text: Text
    words: list[str]
    matches: list[re.Match[str]]  # where each word stands
    parts: list[Span]  # those of the text that were read


class Statement(NamedTuple):
    """One at the top level of a file, with its body."""

    span: Span
    defines: str  # the name of a function or class


class Source(NamedTuple):
    text: Text
    bare: str  # the text with its comments, strings and imports blanked
    statements: list[Statement]


class Streams(NamedTuple):
    own: dict[Kind, list[Stream]]
    required: list[Stream]  # the required functions read as prose, as they are when pasted into a report


def streams_of(work: Work) -> Streams:
    sources = [_source(text) for text in work.code]
    required_names = _with_helpers(work.required, sources)
    scripts, comments, required = [], [], []
    for source in sources:
        own = [span for span, name in source.statements if name not in required_names]
        of_required = [span for span, name in source.statements if name in required_names]
        scripts.append(_code_stream(source, own))
        comments.append(_prose_stream(source.text, _comments_and_strings(source.text.content, own)))
        required.append(_prose_stream(source.text, of_required))
    prose = [_prose_stream(text, [Span(0, len(text.content))]) for text in work.prose]
    return Streams({Kind.SCRIPT: scripts, Kind.COMMENTS: comments, Kind.PROSE: prose}, required)


def _source(text: Text) -> Source:
    bare = IMPORT.sub(lambda match: " " * len(match[0]), COMMENT_OR_STRING.sub(_blanked, text.content))
    starts = sorted({0, *(match.start() for match in STATEMENT_START.finditer(bare))})
    statements = []
    for start, end in pairwise([*starts, len(bare)]):
        definition = DEFINITION.match(bare, start)
        statements.append(Statement(Span(start, end), definition[1] if definition else ""))
    return Source(text, bare, statements)


def _blanked(match: re.Match[str]) -> str:
    """A comment in the first column starts a statement, so that it is not taken for the function above."""
    return BLANK.ljust(len(match[0]))


def _with_helpers(required: list[str], sources: list[Source]) -> set[str]:
    """The required functions, the classes that hold them, and all that those call."""
    bodies: dict[str, list[str]] = {}
    waiting = list(required)
    for source in sources:
        for span, name in source.statements:
            if name:
                body = source.bare[span.start : span.end]
                bodies.setdefault(name, []).append(body)
                if any(f"def {function}(" in body for function in required):
                    waiting.append(name)
    found = set(waiting)
    while waiting:
        for body in bodies.pop(waiting.pop(), []):
            called = set(NAME.findall(body)) & bodies.keys()
            waiting += called - found
            found |= called
    return found


def _comments_and_strings(content: str, spans: list[Span]) -> list[Span]:
    return [Span(*match.span()) for match in _matches(COMMENT_OR_STRING, content, spans)]


def _matches(pattern: re.Pattern[str], content: str, spans: list[Span]) -> list[re.Match[str]]:
    return [match for span in spans for match in pattern.finditer(content, span.start, span.end)]


def _prose_stream(text: Text, spans: list[Span]) -> Stream:
    matches = _matches(PROSE_WORD, text.content, spans)
    words = [match[0].casefold() for match in matches]
    return Stream(text, words, matches, spans)


def _code_stream(source: Source, spans: list[Span]) -> Stream:
    """A name that the student chose is replaced by how far back it was last used, which renaming keeps."""
    matches = [match for match in _matches(CODE_WORD, source.bare, spans) if match["word"]]
    words = []
    last_use: dict[str, int] = {}
    for position, match in enumerate(matches):
        word = match[0]
        if word.isidentifier() and word not in FIXED_NAMES:
            distance = position - last_use.get(word, -NAME_MEMORY)
            last_use[word] = position
            word = f"name{distance}" if distance < NAME_MEMORY else "name"
        words.append(word)
    return Stream(source.text, words, matches, spans)
