"""A sweep's report: its tables and figures as files, and one page."""

from __future__ import annotations

import os
import re
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from .. import __version__
from .._files.paths import PathLike, replacing, write_text
from .._sweep.results import as_results
from .page import as_svg, render
from .paper_contents import Contents, Picture
from .paper_tables import Table
from .text import latex_fallbacks, latex_text, markdown_text

# What one page of LaTeX holds. A larger table goes on in another.
_MOST_ROWS, _MOST_COLUMNS = 44, 6
_SHRINK_TO_FIT = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}"


def _latex(table: Table) -> str:
    floats = []
    for number, part in enumerate(table.cells.parts(_MOST_ROWS, _MOST_COLUMNS)):
        caption = f"{table.title}, continued." if number else f"{table.title}. {table.caption}"
        mark = "" if number else f"\\label{{tab:{table.name}}}"
        floats.append(
            f"\\begin{{table*}}[tp]\n\\centering\\small\n\\caption{{{latex_text(caption)}}}{mark}\n"
            f"{_SHRINK_TO_FIT}{{%\n{part.latex()}}}\n"
            "\\end{table*}\n"
        )
    # LaTeX holds only so many floats that wait for a place.
    breaks = ["\\clearpage\n" * (number % 10 == 9) for number in range(len(floats))]
    return "% Needs the packages booktabs and graphicx.\n" + "".join(
        map(str.__add__, floats, breaks)
    )


def _markdown(table: Table) -> str:
    title, caption = markdown_text(table.title), markdown_text(table.caption)
    return f"## {title}\n\n{caption}\n\n{table.cells.markdown()}\n"


def _document(contents: Contents, texts: list[str]) -> str:
    body = ["\\begin{itemize}", *(f"\\item {latex_text(one)}" for one in contents.findings)]
    body.append("\\end{itemize}\\clearpage")
    body += [f"\\input{{tables/{table.name}.tex}}\\clearpage" for table in contents.tables]
    for one in contents.pictures:
        caption = latex_text(f"{one.title}. {one.caption}")
        body.append(
            f"\\begin{{figure*}}[htp]\\centering\\includegraphics{{figures/{one.name}.pdf}}\n"
            f"\\caption{{{caption}}}\\label{{fig:{one.name}}}\\end{{figure*}}"
        )
    preamble = [
        "\\documentclass{article}",
        "\\usepackage[textwidth=6.75in,textheight=9.4in]{geometry}",
        "\\usepackage{booktabs,graphicx}",
        latex_fallbacks("".join([*texts, *body])),
    ]
    return "\n".join([*preamble, "\\begin{document}", *body, "\\end{document}\n"])


def _save(picture: Picture, path: Path, lacking: list[str]) -> str:
    """Return it for the page too."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    figure = Figure()
    with warnings.catch_warnings(record=True) as caught, replacing(path) as draft:
        warnings.filterwarnings("always", "Glyph .* missing")
        picture.draw(figure=figure)
        # Publishers refuse Matplotlib's default, Type 3 fonts.
        with rc_context({"pdf.fonttype": 42}):
            figure.savefig(draft, dpi=300, metadata={"CreationDate": None})
    if any("Glyph" in str(one.message) for one in caught):
        lacking.append(path.name)
    figure.set_layout_engine("none")
    return as_svg(figure)


def _files_linked_from(page: Path) -> set[str]:
    """Those that an earlier report wrote."""
    text = page.read_text("utf-8", errors="replace") if page.is_file() else ""
    links = re.findall(r'<a href="((?:tables|figures)/[\w-]+\.(?:tex|md|pdf))">', text)
    return set(links) if "<title>varsort report</title>" in text else set()


def report(
    results: Any,
    output: PathLike,
    *,
    metrics: str | Sequence[str] | None = None,
    learner: str | None = None,
) -> Path:
    """Write a sweep's tables and figures for a paper, and return the path of the page.

    `output` is a folder. It gets ``index.html``; ``tables/NAME.tex`` and ``.md``;
    ``figures/NAME.pdf``; and ``report.tex`` and ``report.md``, which gather those. An earlier
    report's files there are replaced or removed.

    Parameters
    ----------
    results : DataFrame, or the path of a results file
    metrics : names of numeric columns, optional
        By default SHD and F1 (of the CPDAGs, if a learner gives classes), the ancestor AID, AUPRC
        if a learner gives rankings, the metrics that the grid asked for, and the time.
    learner : str, optional
        The one to compare with each of the others. By default, the first that is your own code.
    """
    if not isinstance(output, (str, os.PathLike)):
        raise TypeError(f"output must be the path of a folder, got {output!r}")
    contents, folder = Contents(as_results(results), metrics, learner), Path(output)
    earlier = _files_linked_from(folder / "index.html")
    for name in "tables", "figures":
        (folder / name).mkdir(parents=True, exist_ok=True)
    texts, sections = list(map(_latex, contents.tables)), list(map(_markdown, contents.tables))
    for table, text, section in zip(contents.tables, texts, sections, strict=True):
        write_text(folder / "tables" / f"{table.name}.tex", text)
        write_text(folder / "tables" / f"{table.name}.md", section)
    lacking: list[str] = []
    images = [
        _save(one, folder / "figures" / f"{one.name}.pdf", lacking) for one in contents.pictures
    ]
    if lacking:
        warnings.warn(
            f"Matplotlib's font lacks some letters of the labels in {', '.join(lacking)}; "
            "set font.family in a matplotlibrc file to one that has them",
            stacklevel=2,
        )
    findings = "".join(f"- {markdown_text(one)}\n" for one in contents.findings)
    write_text(folder / "report.md", "\n".join(["# varsort report\n", findings, *sections]))
    write_text(folder / "report.tex", _document(contents, texts))
    pictures = list(zip(contents.pictures, images, strict=True))
    page = render("report.html", contents=contents, pictures=pictures, version=__version__)
    write_text(folder / "index.html", page)
    # A paper that still reads these would show old figures.
    for name in earlier - _files_linked_from(folder / "index.html"):
        (folder / name).unlink(missing_ok=True)
    return folder / "index.html"
