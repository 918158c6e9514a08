"""Runs the examples of each page, in order, in a folder of its own."""

import os
import re
import runpy
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
# The README's two set-up commands are what scripts/check-packaging and .ci/run do.
SET_UP = ("python3 -m venv", "scripts/test")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run_and_links_resolve(page, tmp_path):
    text, program = page.read_text(), []
    for language, name, code in re.findall(r"(?ms)^```(\w+) ?(\S*)\n(.*?)^```", text):
        if name:
            (tmp_path / name).write_text(code)
        elif language == "python":
            program.append(code)
        elif language == "sh" and not code.startswith(SET_UP):
            script = f'varsort() {{ {shlex.quote(sys.executable)} -m varsort "$@"; }}\n{code}'
            program.append(f"__import__('subprocess').run(['bash', '-ec', {script!r}], check=True)")
        else:
            assert language in ("text", "cmake") or code.startswith(SET_UP)
    environment = os.environ | {"MPLBACKEND": "agg"}
    subprocess.run(
        [sys.executable, "-c", "\n".join(program)], cwd=tmp_path, env=environment, check=True
    )
    for target in re.findall(r"\]\((?!http)([^)#]+)", text):
        assert (page.parent / target).exists(), target


def test_the_api_reference_is_current():
    reference = runpy.run_path(str(ROOT / "scripts" / "api_reference.py"))["reference"]
    assert (ROOT / "docs" / "reference" / "api.md").read_text() == reference()
