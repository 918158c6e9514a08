"""What the learners' typed options share."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypedDict

from .._run import Progress


class Flag(NamedTuple):
    """In an option's annotation, this offers the option on the command line."""

    #: Reads the value. bool makes a switch, and None a graph's file.
    parse: Callable[[str], Any] | None
    help: str | None = None


class RunOptions(TypedDict, total=False):
    n_threads: int | None
    progress: Progress
