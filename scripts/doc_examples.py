"""Run the examples of the docs, and write what they print under them.

    python scripts/doc_examples.py [PAGE ...]

A page's examples run in order, in a folder of their own. A block such as ```toml grid.toml is saved
under that name. A block ```text output holds what the block before it prints. If it ends with a
line of three dots, it holds only as many of the first lines as it has now.
"""

import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"(?ms)^```(?P<language>\w+) ?(?P<name>\S*)\n(?P<code>.*?)^```")
# The README's set-up commands are what scripts/check-wheel and .ci/run do.
SET_UP = ("python3 -m venv", "scripts/test")
SEPARATOR = "\x1e\n"
PYTHON = shlex.quote(sys.executable)
COMMANDS = f'python() {{ {PYTHON} "$@"; }}; varsort() {{ python -m varsort "$@"; }}\n'


def as_program(block, folder):
    language, name, code = block.groups()
    if language == "text" or code.startswith(SET_UP):
        return ""
    if name:
        (folder / name).write_text(code, encoding="utf-8")
        return ""
    if language == "sh":
        return f"__import__('subprocess').run(['bash', '-ec', {COMMANDS + code!r}], check=True)"
    if language != "python":
        raise ValueError(f"a block of {language} needs a file name, or nothing would test it")
    return code


def with_output(text, folder):
    """The page, with what its examples print today."""
    programs = [as_program(block, folder) for block in BLOCK.finditer(text)]
    printed = subprocess.check_output(
        [sys.executable, "-u", "-c", f"\nprint(end={SEPARATOR!r})\n".join(programs)],
        cwd=folder,
        env=os.environ | {"MPLBACKEND": "agg", "PYTHONUTF8": "1"},
        encoding="utf-8",
    )
    before = iter(["", *printed.split(SEPARATOR)])

    def fill(block):
        lines = [line.rstrip() for line in next(before).splitlines()]
        if block["name"] != "output":
            return block[0]
        if block["code"].endswith("...\n"):
            lines = [*lines[: block["code"].count("\n") - 1], "..."]
        return "\n".join(["```text output", *lines, "```"])

    return BLOCK.sub(fill, text)


if __name__ == "__main__":
    for page in [*map(Path, sys.argv[1:])] or PAGES:
        with tempfile.TemporaryDirectory() as folder:
            page.write_text(with_output(page.read_text("utf-8"), Path(folder)), encoding="utf-8")
