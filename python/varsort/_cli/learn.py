"""varsort learn"""

from __future__ import annotations

import argparse
import os
import sys
import warnings
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any, get_type_hints

import varsort

from . import options as shared

if TYPE_CHECKING:
    from .._evaluate.learners import Entry
    from .._learners.options import Flag


def _flags(entry: Entry) -> dict[str, Flag]:
    """The options that its type offers on the command line."""
    if entry.options is None:
        return {}
    # Resolving Seed would load numpy.random, which takes longer than a small job.
    hints = get_type_hints(entry.options, localns={"Seed": int}, include_extras=True)
    return {
        name: hint.__metadata__[0] for name, hint in hints.items() if hasattr(hint, "__metadata__")
    }


def _add_flag(parser: shared.Parser, name: str, flag: Flag) -> None:
    how: dict[str, Any] = {"type": flag.parse}
    if flag.parse is bool:
        how = {"action": argparse.BooleanOptionalAction}
    elif flag.parse is None:
        how = {"metavar": "FILE"}
    parser.add_argument("--" + name.replace("_", "-"), help=flag.help, **how)


def add_to(commands: Any, words: list[str]) -> None:
    examples = [
        "learn sortnregress data.csv --output estimate.csv",
        "learn my_module:my_function data.csv --option depth=3",
        "learn notears --help",
    ]
    top = shared.add_command(commands, "learn", "learn a graph from data", examples, run)
    if "learn" not in words:
        return
    from .._evaluate.learners import LEARNERS, Entry

    methods = top.add_subparsers(required=True, metavar="METHOD")
    asked = words[words.index("learn") + 1 :][:1]
    own = {name: Entry(id, "your own learner") for name in asked if ":" in name}
    for name, entry in (LEARNERS | own).items():
        example = f"learn {name} data.csv {entry.example}".rstrip()
        parser = shared.add_command(methods, name, entry.summary, [example], run)
        if name not in asked:
            continue
        flags = _flags(entry)
        parser.set_defaults(method=name, flags=flags)
        parser.add_argument("data", metavar="DATA")
        parser.add_argument(
            "-o",
            "--output",
            metavar="FILE",
            help=".csv, .tsv, .txt (Tetrad), .graphml, .npy or .npz (default: print an edge list)",
        )
        parser.add_argument(
            "--format", help="'matrix' writes an adjacency matrix to a .csv or .tsv file"
        )
        parser.add_argument("--standardize", action="store_true", help="standardize the data first")
        for option, flag in flags.items():
            _add_flag(parser, option, flag)
        if "seed" not in flags:
            parser.add_argument("--seed", type=int, help="seeds whatever the learner draws")
        parser.add_argument(
            "--option",
            action="append",
            default=[],
            metavar="NAME=VALUE",
            help="any other option, with its value in JSON or as text; may be repeated",
        )
        parser.add_argument(
            "--convention", metavar="NAME", help=f"write a matrix as: {shared.CONVENTION_NAMES}"
        )
        shared.add_series(parser)
        shared.add_data_options(parser)
        shared.add_run_options(parser)


def _other_options(pairs: list[str]) -> dict[str, Any]:
    import json

    options = {}
    for pair in pairs:
        name, is_pair, text = pair.partition("=")
        if not is_pair:
            raise ValueError(f"--option takes NAME=VALUE, got {pair!r}")
        try:
            options[name] = json.loads(text.lower() if text in ("True", "False") else text)
        except ValueError:
            options[name] = text
    return options


def _learn(options: argparse.Namespace, settings: dict[str, Any], data: Any, nodes: Any) -> Any:
    from .._arguments import as_seed
    from .._evaluate.learners import Learner
    from .._evaluate.run import as_estimate, as_lagged_estimate, learn, remarks
    from .._graph import wrap
    from .._graph.lagged import wrap_lagged
    from .._learners.estimators import unwrap

    learner = Learner(options.method, options.method, settings)
    if options.option or not learner.is_own:
        from .._evaluate.checks import check_options

        sys.path.append(os.getcwd())
        check_options(learner)
    with shared.stdout_to_stderr():
        found = learn(learner, data, as_seed(options.seed), shared.run_options(options))
    if found.error is not None:
        cause = "" if learner.is_own else f"{options.method} failed: {type(found.error).__name__}: "
        raise ValueError(f"{cause}{found.error}")
    if note := remarks(learner, str(found.warning) if found.warning else None):
        warnings.warn(note, stacklevel=1)
    names, count = (None, nodes) if isinstance(nodes, int) else (nodes, len(nodes))
    if (
        isinstance(result := unwrap(found.result), (varsort.LaggedGraph, dict))
        or getattr(result, "ndim", 2) == 3
    ):
        return wrap_lagged(as_lagged_estimate(result, names, count), names)
    return wrap(as_estimate(found.result, names, count), names)


def run(options: argparse.Namespace) -> None:
    from .._files.edge_lists import write_edges
    from .._files.graphs import graph_format
    from .._files.lagged_lists import write_lagged_edges
    from .._files.paths import replacing

    settings = shared.given(options, options.flags)
    files = {name: path for name, path in settings.items() if options.flags[name].parse is None}
    settings |= _other_options(options.option)
    shared.require_distinct([options.output], [options.data, *options.series, *files.values()])
    if (options.format or options.convention) and not options.output:
        raise ValueError("--format and --convention need --output")
    with ExitStack() as outputs:
        if options.output:
            format = graph_format(options.output, options.format, options.convention)
            draft = outputs.enter_context(replacing(options.output))
        data, nodes, notes = shared.load_all_series(options)
        shared.say_notes(notes)
        for name, path in files.items():
            settings[name] = varsort.read_graph(path, nodes=nodes)
        if options.standardize:
            data = varsort.standardize(data, n_threads=options.threads)
        graph = _learn(options, settings, data, nodes)
        if options.output:
            varsort.write_graph(graph, draft, format=format, convention=options.convention)
        elif isinstance(graph, varsort.LaggedGraph):
            write_lagged_edges(graph, sys.stdout)
        else:
            write_edges(graph, sys.stdout)
