"""Which files make up each data set of a suite: by their names in a folder, or from a TOML list."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from .._graph.names import list_names
from .containers import holds_several
from .paths import read_toml, reading
from .text import suffix_of

_WORDS = {
    "data": "data dataset samples expression obs observational observations train",
    "graph": "dag graph adj adjacency truth edges network amat adjmat edgelist goldstandard "
    "groundtruth",
    "class": "cpdag pdag mec",
}
_ROLES = {word: role for role, words in _WORDS.items() for word in words.split()}
# Tetrad ends a data file's name with one of these. In a folder's name, they tell sets apart.
_ENDINGS = ("continuous", "discrete")
# These say what a file is only where no word does.
_LETTERS = {"x": "data"} | dict.fromkeys(["w", "b", "g", "a", "y", "gt"], "graph")
_FILLERS = {"true", "ground", "gt", "ref", "matrix", "list"}
_GLUED = re.compile(r"true(?=dag|graph|adj|cpdag)")
_GRAPH_ONLY = {".graphml", ".dot", ".gv", ".gml", ".bif", ".mtx", ".dagitty"}
_TABLES = {
    ".csv", ".tsv", ".txt", ".dat", ".npy", ".npz", ".mat", ".parquet", ".pq", ".feather", ".arrow",
    ".rds", ".rda", ".rdata", ".xlsx",
}  # fmt: skip
# These cannot be read, but to pass over them would lose a data set unsaid.
_UNREADABLE = {".pkl", ".pickle", ".gpickle", ".pt", ".h5", ".hdf5", ".xls"}
_NO_DATA = re.compile(
    r"(?i)readme|licen[cs]e|notice|citation|requirements|changelog|meta(data)?|param(eter)?s|config"
)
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


#: The words of a path that name its data set.
Key = tuple[str, ...]


class Files(NamedTuple):
    name: str
    data: Path
    graph: Path
    #: For reading them, by the names of a TOML entry.
    options: Mapping[str, Any]


def _words(text: str) -> list[str]:
    spaced = _GLUED.sub("true ", re.sub("(?<=[a-z])(?=[A-Z])", " ", text).casefold())
    words = re.findall(r"[^\W\d_]+|\d+(?:\.\d+)?", spaced)
    return [str(int(word)) if word.isdecimal() else word for word in words]


def _role_of(word: str) -> str | None:
    return _ROLES.get(word) or _ROLES.get(word.removesuffix("s"))


def _classify(file: Path) -> tuple[str | None, Key]:
    """What a file holds, to judge by its path, and the words that name its data set."""
    suffix = suffix_of(file)
    own, above = _words(file.name[: file.name.lower().rindex(suffix)]), _words(str(file.parent))
    if own and own[-1] in _ENDINGS and not any(_role_of(word) == "data" for word in own):
        own[-1] = "data"
    roles = [role for word in own if (role := _role_of(word))]
    by_folder = [role for word in above if (role := _role_of(word))]
    letters = [word for word in own if word in _LETTERS]
    if "class" in roles:
        roles = ["class"]
    elif not roles and letters and (not by_folder or own[0] in _LETTERS):
        roles = [_LETTERS[letters[0]]]
        own.remove(letters[0])
    elif not roles and not by_folder and file.parent.name.casefold() in _LETTERS:
        roles = [_LETTERS[above.pop()]]
    roles = roles or (["graph"] if suffix in _GRAPH_ONLY else by_folder)
    key = tuple(word for word in above + own if not _role_of(word) and word not in _FILLERS)
    return (roles[-1] if roles else None), key


def _could_matter(file: Path) -> bool:
    is_hidden = any(part.startswith((".", "__", "~$")) for part in file.parts)
    if is_hidden or _NO_DATA.fullmatch(file.stem):
        return False
    if (suffix := suffix_of(file)) == ".json":
        return _classify(file)[0] in ("graph", "class")
    return suffix in _TABLES | _GRAPH_ONLY or (suffix in _UNREADABLE and bool(_classify(file)[0]))


def _files_under(folder: Path) -> Iterator[Path]:
    for parent, subfolders, names in os.walk(folder, followlinks=True):
        # A link to a folder above would lead round in a circle.
        here = Path(parent).resolve()
        subfolders[:] = [
            one for one in subfolders if not here.is_relative_to(Path(parent, one).resolve())
        ]
        yield from (Path(parent, name).relative_to(folder) for name in names)


def _in_natural_order(file: Path) -> list[str]:
    return [word.rjust(20) if word.isdecimal() else word for word in _words(str(file))]


def _shown(files: list[Path]) -> str:
    return list_names([file.as_posix() for file in files], 6)


def _only(files: list[Path], kind: str) -> Path | None:
    if len(files) > 1:
        raise ValueError(f"{_shown(files)} could each be the {kind} of one data set; {_RENAME}")
    return files[0] if files else None


def _pairs(sets: dict[Key, dict[str | None, list[Path]]], folder: Path) -> list[tuple[Path, Path]]:
    # A class beside its DAG follows from it. Beside a graph, a file without a role is the data.
    graphs = {
        key: _only(files.get("graph") or files.get("class", []), "graph")
        for key, files in sets.items()
    }
    data = {
        key: _only(files.get("data", []) + files.get(None, []), "data")
        for key, files in sets.items()
    }
    # A graph without data of its own serves all the data whose names extend its name.
    shared = {key: graph for key, graph in graphs.items() if graph and not data[key]}
    pairs, lone = [], []
    for key, file in data.items():
        starts = [key[:size] for size in reversed(range(len(key)))] if "data" in sets[key] else []
        graph = graphs[key] or next((shared[start] for start in starts if start in shared), None)
        if file and graph:
            pairs.append((file, graph))
        elif file:
            lone.append(file)
    used = {graph for _, graph in pairs}
    lone += [graph for graph in shared.values() if graph not in used]
    both = [file for file in lone if holds_several(folder / file)]
    if unpaired := [file for file in lone if file not in both]:
        raise ValueError(f"nothing pairs with {_shown(unpaired)}; {_RENAME}")
    return pairs + [(file, file) for file in both]


def _paired(files: Iterable[Path], folder: Path, options: Mapping[str, Any]) -> list[Files]:
    sets: dict[Key, dict[str | None, list[Path]]] = {}
    for file in sorted(files, key=_in_natural_order):
        role, key = _classify(file)
        sets.setdefault(key, {}).setdefault(role, []).append(file)
    if not sets:
        raise ValueError("the folder holds no file of data")
    pairs = sorted(_pairs(sets, folder), key=lambda pair: _in_natural_order(pair[0]))
    return [Files(data.as_posix(), folder / data, folder / graph, options) for data, graph in pairs]


def files_in_folder(folder: Path, options: Mapping[str, Any]) -> list[Files]:
    with reading(folder):
        return _paired(filter(_could_matter, _files_under(folder)), folder, options)


def files_among(paths: list[Path], options: Mapping[str, Any]) -> list[Files]:
    """They pair up as they would in a folder of their own."""
    files = [Path(os.path.abspath(path)) for path in dict.fromkeys(paths)]
    for file in (one for one in files if not one.is_file()):
        raise FileNotFoundError(f"there is no file {file}")
    folder = Path(os.path.commonpath([file.parent for file in files]))
    return _paired([file.relative_to(folder) for file in files], folder, options)


def listed_files(entry: Any, number: int, folder: Path, options: Mapping[str, Any]) -> Files:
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
            listed_files(entry, number, path.parent, options)
            for number, entry in enumerate(tables["datasets"], 1)
        ]
