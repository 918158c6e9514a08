"""What the parts of the study share."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .._files.paths import write_text
from .._report.figures import save_figure
from .._report.text import TextTable
from .._sweep.sweep import benchmark

SORTABILITY_ONLY = {"learners": [], "data": "raw", "sortabilities": "varsortability"}


@dataclass
class Study:
    """A part is a function of the study that returns tables. Its docstring is their caption."""

    folder: str
    repetitions: int | None
    time_limit: float
    max_nodes: int
    where: dict[str, Any]

    def write(self, name: str, part: Callable[[Study], list[TextTable]]) -> str:
        """Run a part, save its tables as Markdown, and return them for the terminal."""
        Path(self.folder).mkdir(parents=True, exist_ok=True)
        tables = part(self)
        write_text(
            Path(self.folder, f"{name}.md"),
            "\n\n".join([str(part.__doc__), *(table.markdown() for table in tables)]) + "\n",
        )
        return (
            "\n\n".join([f"{name}: {part.__doc__}", *(table.terminal() for table in tables)]) + "\n"
        )

    def run(self, name: str, grid: dict[str, Any], repetitions: int = 10) -> Any:
        count = repetitions if self.repetitions is None else self.repetitions
        return benchmark(
            grid | {"repetitions": count, "games": False},
            output=Path(self.folder, f"{name}.csv"),
            **self.where,
        )

    def save(
        self, name: str, draw: Callable[[Any], Any], size: tuple[float, float] = (9, 4)
    ) -> None:
        save_figure(draw, Path(self.folder, f"{name}.png"), size)
