"""varsort reproduce"""

from __future__ import annotations

import argparse
from typing import Any

from .._reproduce import PARTS
from . import options as shared
from .benchmark import add_workers, workers


def add_to(commands: Any) -> None:
    examples = ["reproduce --output study", "reproduce tables chains --output study"]
    parser = shared.add_command(
        commands, "reproduce", "reproduce the study behind varsort", examples, run
    )
    parser.add_argument(
        "names", nargs="*", metavar="NAME", help=f"{', '.join(PARTS)} (default: all)"
    )
    parser.add_argument(
        "-o",
        "--output",
        required=True,
        metavar="DIR",
        help="for tables and figures; work already there is kept",
    )
    parser.add_argument(
        "--repetitions",
        type=int,
        metavar="N",
        help="default: 100 for tables, 20 for simulators, 3 for sizes, and else 10",
    )
    parser.add_argument(
        "--time-limit",
        type=float,
        default=600,
        metavar="SECONDS",
        help="for each run of an adapter (default: 600)",
    )
    parser.add_argument(
        "--max-nodes",
        type=int,
        default=10**6,
        metavar="D",
        help="where sizes stops (default: 1000000, which takes 1 GB a job)",
    )
    add_workers(parser)


def run(options: argparse.Namespace) -> None:
    import pkgutil

    from .._arguments import as_choice
    from .._reproduce.study import Study

    names = [as_choice("NAME", name, PARTS) for name in options.names] or PARTS
    with workers(options) as where:
        study = Study(
            options.output, options.repetitions, options.time_limit, options.max_nodes, where
        )
        for name in names:
            print(
                study.write(name, pkgutil.resolve_name(f"varsort._reproduce.{PARTS[name]}")),
                flush=True,
            )
