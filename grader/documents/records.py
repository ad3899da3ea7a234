"""JSON, as blocks: each key is a label, and each string is markdown."""

import json
from collections.abc import Iterator

from grader.documents.blocks import Block
from grader.documents.markdown import markdown_blocks

VALUE_KEYS = {"shape", "type", "dtype", "dims", "size"}  # an object with one of these describes one value
MAX_TUPLE_ITEM = 14  # characters. A list of items this short, such as a shape, is one value
LOOK_AHEAD = 2000  # characters


def json_blocks(text: str) -> list[Block]:
    """Raises ValueError or RecursionError if the text is not JSON."""
    blocks = []
    position, line = 0, 1
    for source, entry in _entries("", json.loads(text)):
        # The parser keeps no positions, so each entry is looked up after the one before it.
        found = text.find(json.dumps(source[:20])[:-1], position, position + len(entry) + LOOK_AHEAD)
        if found >= 0:
            line += text.count("\n", position, found)
            position = found + 1
        entry = entry.encode(errors="replace").decode()  # JSON can hold half of a surrogate pair
        blocks += [block._replace(line=line) for block in markdown_blocks(entry)]
    return blocks


def _entries(key: str, value: object) -> Iterator[tuple[str, str]]:
    """Each piece of text, after the string with which it starts in the file."""
    if isinstance(value, dict) and not _is_one_value(value):
        yield key, f"{key}:" if key else ""
        for name, item in value.items():
            yield from _entries(name, item)
    elif isinstance(value, list) and not _is_tuple(value):
        yield key, f"{key}:" if key else ""
        for item in value:
            yield from _entries("", item)
    elif key:
        text = _inline(value)
        yield key, f"{key}:\n\n{text}" if "\n" in text else f"{key}: {text}"
    else:
        yield next(iter(value)) if isinstance(value, dict) else str(value), f"- {_inline(value)}"


def _is_one_value(record: dict[str, object]) -> bool:
    is_flat = all(not isinstance(item, dict | list) or _is_tuple(item) for item in record.values())
    return is_flat and not VALUE_KEYS.isdisjoint(record)


def _is_tuple(value: object) -> bool:
    return isinstance(value, list) and all(len(str(item)) <= MAX_TUPLE_ITEM for item in value)


def _inline(value: object) -> str:
    if isinstance(value, dict):
        return " | ".join(map(_inline, value.values()))
    if isinstance(value, list):
        return f"({', '.join(map(str, value))})"
    return str(value)
