"""What the commands share."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Callable, Iterable
from typing import Any, NoReturn


class Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        super().__init__(
            formatter_class=argparse.RawDescriptionHelpFormatter, allow_abbrev=False, **settings
        )

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"varsort: error: {message} (see {self.prog} --help)\n")


def add_command(
    commands: Any,
    name: str,
    summary: str,
    examples: list[str],
    command: Callable[[argparse.Namespace], None],
) -> Parser:
    epilog = "examples:\n" + "\n".join(f"  varsort {example}" for example in examples)
    parser: Parser = commands.add_parser(name, help=summary, description=summary, epilog=epilog)
    parser.set_defaults(command=command)
    return parser


def add_progress(parser: Parser) -> None:
    parser.add_argument(
        "--progress",
        action=argparse.BooleanOptionalAction,
        help="show a progress bar (default: on a terminal)",
    )


def add_run_options(parser: Parser) -> None:
    parser.add_argument("--threads", type=int, metavar="N", help="default: all usable processors")
    add_progress(parser)


def add_header(parser: Parser) -> None:
    parser.add_argument(
        "--header",
        action=argparse.BooleanOptionalAction,
        help="whether DATA has a header; needed only if an error says so",
    )


def shows_progress(options: argparse.Namespace) -> bool:
    return sys.stderr.isatty() if options.progress is None else bool(options.progress)


def run_options(options: argparse.Namespace) -> dict[str, Any]:
    return {"n_threads": options.threads, "progress": shows_progress(options)}


def given(options: argparse.Namespace, names: Iterable[str]) -> dict[str, Any]:
    """The options that the user set, so that defaults stay in one place: the Python API."""
    return {name: getattr(options, name) for name in names if getattr(options, name) is not None}


def load_input(path: str, header: bool | None) -> tuple[Any, Any]:
    """Return the data in a file, and their nodes: names, or else a count."""
    from .._data import Covariance, NamedData
    from .._files.data import load_data

    data = load_data(path, header)
    if isinstance(data, Covariance):
        return data, data.names or len(data.matrix)
    return data, data.columns if isinstance(data, NamedData) else data.shape[1]


def require_distinct(outputs: Iterable[str | None], inputs: Iterable[str | None] = ()) -> None:
    taken = {os.path.realpath(path) for path in inputs if path}
    for path in filter(None, outputs):
        if os.path.realpath(path) in taken:
            raise ValueError(f"writing {path} would overwrite another file of this command")
        taken.add(os.path.realpath(path))
