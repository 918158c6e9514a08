"""Which files make up each data set of a suite: by their names in a folder, or from a TOML list."""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from .._graph.names import list_names
from .paths import read_toml, reading
from .text import suffix_of

_ROLES = {
    **dict.fromkeys(["data", "dataset", "samples", "continuous", "discrete", "expression"], "data"),
    **dict.fromkeys(
        ["dag", "graph", "adj", "adjacency", "truth", "edges", "network", "target"], "graph"
    ),
    **dict.fromkeys(["amat", "adjmat", "edgelist", "goldstandard", "groundtruth"], "graph"),
    **dict.fromkeys(["cpdag", "pdag", "mec"], "class"),
}
# A letter says what a file is only where no word does.
_LETTERS = {"x": "data", "w": "graph", "b": "graph", "g": "graph", "a": "graph", "y": "graph"}
_FILLERS = {"true", "ground", "gt", "matrix", "list"}
_GLUED = re.compile(r"true(?=dag|graph|adj|cpdag)")
_GRAPH_ONLY = {".graphml", ".dot", ".gv", ".gml", ".bif", ".mtx", ".dagitty"}
_HOLD_BOTH = {".npz", ".mat", ".rda", ".rdata", ".xlsx"}
_TABLES = {
    ".csv",
    ".tsv",
    ".txt",
    ".dat",
    ".npy",
    ".parquet",
    ".pq",
    ".feather",
    ".arrow",
    ".rds",
    *_HOLD_BOTH,
}
_NO_DATA = re.compile(r"(?i)readme|licen[cs]e|notice|citation|requirements|changelog")
READ_OPTIONS = (
    "header",
    "index_col",
    "decimal",
    "data_key",
    "convention",
    "first_node",
    "graph_header",
    "graph_key",
)
_RENAME = "name them as in data1.csv and graph1.csv, or list the suite in a TOML file"


class Files(NamedTuple):
    name: str
    data: Path
    graph: Path
    #: For reading them, by the names of a TOML entry.
    options: Mapping[str, Any]


def _words(text: str) -> list[str]:
    spaced = _GLUED.sub("true ", re.sub("(?<=[a-z])(?=[A-Z])", " ", text).casefold())
    return [
        str(int(word)) if word.isdecimal() else word
        for word in re.findall(r"[^\W\d_]+|\d+", spaced)
    ]


def _role_of(word: str) -> str | None:
    return _ROLES.get(word) or _ROLES.get(word.removesuffix("s"))


def _classify(file: Path) -> tuple[str | None, tuple[str, ...]]:
    """What a file holds, to judge by its path, and the words that name its data set."""
    suffix = suffix_of(file)
    own, above = _words(file.name[: file.name.lower().rindex(suffix)]), _words(str(file.parent))
    roles = [role for word in own if (role := _role_of(word))]
    if "class" in roles:
        roles = ["class"]
    letters = [word for word in own if word in _LETTERS]
    by_folder = [role for word in above if (role := _role_of(word))]
    if not roles and letters and (not by_folder or own[0] in _LETTERS):
        roles = [_LETTERS[letters[0]]]
        own.remove(letters[0])
    roles = roles or (["graph"] if suffix in _GRAPH_ONLY else by_folder)
    key = tuple(word for word in above + own if not _role_of(word) and word not in _FILLERS)
    return (roles[-1] if roles else None), key


def _could_matter(file: Path) -> bool:
    if any(part.startswith((".", "__", "~$")) for part in file.parts) or _NO_DATA.match(file.name):
        return False
    suffix = suffix_of(file)
    return suffix in _TABLES | _GRAPH_ONLY or (
        suffix == ".json" and _classify(file)[0] in ("graph", "class")
    )


def _in_natural_order(file: Path) -> list[str]:
    return [word.rjust(20) if word.isdecimal() else word for word in _words(str(file))]


def _shown(files: list[Path]) -> str:
    return list_names([file.as_posix() for file in files], 6)


def _pair(by_role: dict[str | None, list[Path]], shared: list[Path]) -> tuple[Path, Path] | None:
    # A class beside its DAG follows from it. Beside a graph, a file without a role is the data.
    graphs = by_role.get("graph") or by_role.get("class") or shared
    data = by_role.get("data", []) + by_role.get(None, [])
    if len(graphs) > 1 or len(data) > 1:
        kind, files = ("graph", graphs) if len(graphs) > 1 else ("data", data)
        raise ValueError(f"{_shown(files)} could each be the {kind} of one data set; {_RENAME}")
    if data and graphs:
        return data[0], graphs[0]
    lone = (data or graphs)[0]
    return (lone, lone) if suffix_of(lone) in _HOLD_BOTH and "graph" not in by_role else None


def files_in_folder(folder: Path, options: Mapping[str, Any]) -> list[Files]:
    with reading(folder):
        found = (path.relative_to(folder) for path in folder.rglob("*") if not path.is_dir())
        sets: dict[tuple[str, ...], dict[str | None, list[Path]]] = {}
        for file in sorted(filter(_could_matter, found), key=_in_natural_order):
            role, key = _classify(file)
            sets.setdefault(key, {}).setdefault(role, []).append(file)
        if not sets:
            raise ValueError("the folder holds no file of data")
        # A folder's only graph, with no number of its own, is the truth of all its data.
        with_graph = [key for key, by_role in sets.items() if by_role.keys() & {"graph", "class"}]
        is_shared = with_graph == [()] and len(sets) > 1 and list(sets[()]) == ["graph"]
        shared = sets.pop(())["graph"] if is_shared else []
        pairs = {
            key: _pair(by_role, shared if "data" in by_role else [])
            for key, by_role in sets.items()
        }
        if lone := [
            file for key in sets if not pairs[key] for files in sets[key].values() for file in files
        ]:
            raise ValueError(f"nothing pairs with {_shown(lone)}; {_RENAME}")
    return [
        Files(pair[0].as_posix(), folder / pair[0], folder / pair[1], options)
        for pair in pairs.values()
        if pair
    ]


def _as_files(entry: Any, number: int, folder: Path, options: Mapping[str, Any]) -> Files:
    if not isinstance(entry, dict) or not all(
        isinstance(entry.get(key), str) for key in ("data", "graph")
    ):
        raise ValueError(f"data set {number} needs the paths 'data' and 'graph', got {entry!r}")
    known = ("name", "data", "graph", *READ_OPTIONS)
    if unknown := entry.keys() - known:
        raise ValueError(
            f"data set {number} has the key {min(unknown)!r}; the keys are {', '.join(known)}"
        )
    own = {key: value for key, value in entry.items() if key not in known[:3]}
    name = str(entry.get("name", entry["data"]))
    return Files(name, folder / entry["data"], folder / entry["graph"], {**options, **own})


def files_in_list(path: Path, options: Mapping[str, Any]) -> list[Files]:
    """Its paths start from the folder of the list."""
    tables = read_toml(path)
    with reading(path):
        if list(tables) != ["datasets"] or not isinstance(tables["datasets"], list):
            raise ValueError(
                "a suite is a list of [[datasets]] tables, each with the paths 'data' and 'graph'; "
                f"got {list_names(list(tables)) or 'nothing'}"
            )
        return [
            _as_files(entry, number, path.parent, options)
            for number, entry in enumerate(tables["datasets"], 1)
        ]
