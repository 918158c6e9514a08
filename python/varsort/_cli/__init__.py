"""The command line. Results go to stdout, and progress and errors to stderr."""

from __future__ import annotations

import io
import os
import signal
import sys
import threading
import warnings
from typing import Any

from .. import __version__
from . import audit, benchmark, learn, reproduce, results, score, simulate, sortability
from .options import Parser


def _say(kind: str, message: object) -> None:
    text = "".join(char if char.isprintable() else " " for char in str(message))
    print(f"varsort: {kind}: {text}", file=sys.stderr)


def _show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    _say("warning", message)


def build_parser(words: list[str]) -> Parser:
    parser = Parser(
        prog="varsort",
        description="Find out whether a causal discovery benchmark can be gamed by sorting.",
        epilog="examples:\n  varsort audit --example\n  varsort audit --help",
    )
    parser.add_argument("--version", action="version", version=f"varsort {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    audit.add_to(commands)
    sortability.add_to(commands)
    simulate.add_to(commands)
    # Its options come from the table of learners, which only it should wait for.
    learn.add_to(commands, words)
    score.add_to(commands)
    benchmark.add_to(commands)
    results.add_to(commands)
    reproduce.add_to(commands)
    return parser


def main(arguments: list[str] | None = None) -> int:
    words = sys.argv[1:] if arguments is None else arguments
    options = build_parser(words).parse_args(words)
    if arguments is None and threading.current_thread() is threading.main_thread():
        # A scheduler's SIGTERM then cleans up unfinished output, as Ctrl-C does.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with warnings.catch_warnings():
            warnings.showwarning = _show_warning
            options.command(options)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader has gone, as `head` does. Python would complain again on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except KeyboardInterrupt:
        _say("stopped", "interrupted")
        return 130
    except (ValueError, TypeError, OSError, MemoryError, ImportError) as error:
        _say("error", str(error) or type(error).__name__)
        return 1
    return 0
