"""What the commands share."""

from __future__ import annotations

import argparse
import os
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, redirect_stdout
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


def add_data_options(parser: Parser) -> None:
    group = parser.add_argument_group("reading DATA (needed only if an error says so)")
    group.add_argument("--header", action=argparse.BooleanOptionalAction, help="whether it has one")
    group.add_argument(
        "--index-col",
        metavar="COLUMN",
        type=lambda text: int(text) if text.isdecimal() else text,
        help="the name, or the position from 0, of the column that labels the rows",
    )
    group.add_argument("--no-index-col", dest="index_col", action="store_const", const=False)
    group.add_argument("--decimal", choices=[".", ","], metavar="MARK", help=". or , in any file")
    group.add_argument("--data-key", metavar="NAME", help="which array, sheet or R object")


CONVENTION_NAMES = "cpdag, causal-learn, pcalg, lingam, gadjid, notears, tigramite, tcdf or weights"


def add_graph_options(parser: Parser) -> None:
    group = parser.add_argument_group("reading graphs")
    group.add_argument(
        "--convention",
        metavar="NAME",
        help="whose matrix the estimates are, or the truth if it is the only graph: "
        f"{CONVENTION_NAMES}",
    )
    group.add_argument(
        "--first-node", type=int, choices=[0, 1], help="where the same graphs' numbers start"
    )
    group.add_argument(
        "--graph-header", action=argparse.BooleanOptionalAction, help="whether they have one"
    )
    group.add_argument("--truth-convention", metavar="NAME")
    group.add_argument("--truth-first-node", type=int, choices=[0, 1])
    group.add_argument("--truth-header", action=argparse.BooleanOptionalAction)
    group.add_argument(
        "--graph-key", metavar="NAME", help="which array, sheet or R object is the truth"
    )
    group.add_argument("--estimate-key", metavar="NAME")


# For each option of read_graph, its flag for the estimates and its flag for the truth.
_GRAPH_FLAGS = {
    "convention": ("convention", "truth-convention"),
    "first_node": ("first-node", "truth-first-node"),
    "header": ("graph-header", "truth-header"),
    "key": ("estimate-key", "graph-key"),
}


def graph_options(options: argparse.Namespace, role: str) -> dict[str, Any]:
    """`role` is "estimate", "truth", or "only" for a truth without estimates."""
    chosen = {}
    for option, flags in _GRAPH_FLAGS.items():
        of_estimate, of_truth = (getattr(options, flag.replace("-", "_")) for flag in flags)
        is_estimate = role == "estimate" or (role == "only" and of_truth is None)
        chosen[option] = of_estimate if is_estimate else of_truth
    return chosen


def load_graph(path: Any, options: argparse.Namespace, nodes: Any, role: str) -> Any:
    from .._files.graphs import read_graph

    chosen = graph_options(options, role)
    try:
        return read_graph(path, nodes=nodes, decimal=options.decimal, **chosen)
    except ValueError as error:
        message = str(error)
        for flags in _GRAPH_FLAGS.values():
            right, wrong = flags if role == "estimate" else flags[::-1]
            message = message.replace(f"(--{wrong})", f"(--{right})")
        raise ValueError(message) from error


def shows_progress(options: argparse.Namespace) -> bool:
    return sys.stderr.isatty() if options.progress is None else bool(options.progress)


def run_options(options: argparse.Namespace) -> dict[str, Any]:
    return {"n_threads": options.threads, "progress": shows_progress(options)}


def given(options: argparse.Namespace, names: Iterable[str]) -> dict[str, Any]:
    """The options that the user set, so that defaults stay in one place: the Python API."""
    return {name: getattr(options, name) for name in names if getattr(options, name) is not None}


def load_input(options: argparse.Namespace, path: str | None = None) -> tuple[Any, Any, list[str]]:
    """The data in DATA, their nodes (names, or else a count), and what was left out."""
    from .._files.data import as_layout, load_data, nodes_of

    layout = as_layout(options.header, options.index_col, options.decimal)
    data, notes = load_data(path or options.data, layout, options.data_key)
    return data, nodes_of(data), notes


def add_series(parser: Parser) -> None:
    parser.add_argument(
        "--series",
        action="append",
        default=[],
        metavar="FILE",
        help="a further time series of the same system as DATA; may be repeated",
    )


def load_all_series(options: argparse.Namespace) -> tuple[Any, Any, list[str]]:
    """As `load_input`. With --series, the data are a list."""
    data, nodes, notes = load_input(options)
    more = [load_input(options, path) for path in options.series]
    notes += [note for one in more for note in one[2]]
    return [data, *(one[0] for one in more)] if more else data, nodes, notes


@contextmanager
def stdout_to_stderr() -> Iterator[None]:
    """What a learner prints is no result, even if a program that it starts prints it."""
    sys.stdout.flush()
    saved = os.dup(1)
    os.dup2(2, 1)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        os.dup2(saved, 1)
        os.close(saved)


def say_notes(notes: list[str]) -> None:
    for note in notes:
        warnings.warn(note, stacklevel=1)


def require_distinct(outputs: Iterable[str | None], inputs: Iterable[str | None] = ()) -> None:
    taken = {os.path.realpath(path) for path in inputs if path}
    for path in filter(None, outputs):
        if os.path.realpath(path) in taken:
            raise ValueError(f"writing {path} would overwrite another file of this command")
        taken.add(os.path.realpath(path))
