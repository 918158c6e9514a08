"""From a file to its text, and what kind of text that is."""

from __future__ import annotations

import io
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

_COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".xz": "xz", ".zip": "zip", ".zst": "zstd"}
ARROW = r"(?:<->|<-+|-+>|[→←↔]|(?<!\S)(?:--+|[o@<]-[o@>]|[o@]--|--[o@])(?!\S))"
# How each kind starts, comments aside.
_KINDS = {
    "graphml": r"(?s:<.*<graphml)|<graphml",
    "mtx": r"%%MatrixMarket",
    "json": r'\{\s*"',
    "dagitty": r"(dag|pdag|pag|mag)\s*\{",
    "dot": r'(strict\s+)?(di)?graph(\s*"[^"]*"|\s+\w+)?\s*\{',
    "gml": r"((Creator|Version).*\n)*graph\s*\[",
    "bif": r"(network\s[^{,]*|variable\s+\S+\s*)\{",
    "model string": r'(\[1\] )?"?\[[^\[\]\n]+\](\s*\[|"?\Z)',
    "tetrad": r"(?s:.*\n)?graph nodes",
}
_UNREADABLE = {
    "a knowledge file of Tetrad, which lists rules and not edges": r"/?knowledge\s*\n",
    "a Git LFS pointer, so run git lfs pull": r"version https://git-lfs",
    "a web page": r"<!doctype html|<html",
    "XML that is not GraphML": r"<\?xml",
}


def suffix_of(file: Path) -> str:
    """Its ending, without that of any compression."""
    suffix = file.suffix.lower()
    return file.with_suffix("").suffix.lower() if suffix in _COMPRESSIONS else suffix


def is_compressed(file: Path) -> bool:
    return file.suffix.lower() in _COMPRESSIONS


def read_bytes(file: Path) -> bytes:
    if not is_compressed(file):
        return file.read_bytes()
    from pandas.io.common import get_handle

    method = _COMPRESSIONS[file.suffix.lower()]
    with file.open("rb") as raw, get_handle(raw, "rb", compression=method, is_text=False) as opened:
        return bytes(opened.handle.read())


def _as_utf8(content: bytes) -> bytes:
    from charset_normalizer import from_bytes

    # Text that is valid UTF-8 is meant as UTF-8, however odd its characters look.
    matches = from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=99)
    match = min(matches, key=lambda found: found.encoding == "cp1252", default=None)
    is_binary = b"\0" in content[:4096] and getattr(match, "encoding", "") != "utf_16"
    if match is None or is_binary or re.match(rb"%PDF|\x80[\x02-\x05]", content):
        raise ValueError(f"this is {_describe(content)}, and not a text file")
    return content if match.encoding == "utf_8" else str(match).encode()


class Text:
    """A decoded file, whose lines can be read more than once."""

    def __init__(self, content: bytes) -> None:
        is_ascii = content.isascii() and b"\0" not in content[:4096] and content[:4] != b"%PDF"
        self.content = content if is_ascii else _as_utf8(content)

    def lines(self) -> Iterator[str]:
        return io.TextIOWrapper(io.BytesIO(self.content), "utf-8-sig", newline="")

    def __str__(self) -> str:
        return self.content.decode("utf-8-sig")

    def kind(self) -> str:
        """A key of _KINDS, "arrows", or else "table". It refuses what varsort cannot read."""
        lines = [line.strip()[:500] for line in islice(self.lines(), 60)]
        lines = [line for line in lines if line and not line.startswith(("#", "//"))]
        head = re.sub(r"(?s)^/\*.*?\*/\s*", "", "\n".join(lines))
        for kind, start in _KINDS.items():
            if re.match(start, head, re.IGNORECASE):
                return kind
        for kind, start in _UNREADABLE.items():
            if re.match(start, head, re.IGNORECASE):
                raise ValueError(f"this is {kind}")
        n_separated = sum(bool(re.search(r"[,\t|]|;.", line)) for line in lines)
        has_arrows = any(re.search(ARROW, re.sub('"[^"]*"', "x", line)) for line in lines)
        return "arrows" if has_arrows and 2 * n_separated < len(lines) else "table"


def _describe(content: bytes) -> str:
    import puremagic

    if re.match(rb"\x80[\x02-\x05]", content):
        return "a pickle, which varsort does not open since it can run code"
    try:
        return f"a {puremagic.magic_string(content)[0].name}"
    except (puremagic.PureError, IndexError):
        return "binary data, or text in neither UTF-8, UTF-16 nor Windows-1252"
