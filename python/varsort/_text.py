"""Users' text, made safe to write on one line."""

from __future__ import annotations


def printable(text: str) -> str:
    """Control characters would move a terminal's cursor, or break a table's row."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)
