"""Which modules a learner imports: the user's own, and installed packages. Nothing is imported."""

from __future__ import annotations

import ast
import sys
from collections import Counter
from contextlib import suppress
from functools import cache
from importlib import metadata
from importlib.machinery import PathFinder
from importlib.util import find_spec, resolve_name
from pathlib import Path
from typing import Any

from .._evaluate.describe import digest


def _find(name: str) -> Any:
    """A module's spec, if there is one. Unlike find_spec, this runs none of its parents."""
    package, _, _ = name.rpartition(".")
    if name in sys.modules or not package:
        with suppress(ImportError, ValueError, AttributeError):
            return find_spec(name)
        return None
    folders = getattr(_find(package), "submodule_search_locations", None)
    return PathFinder.find_spec(name.rpartition(".")[2], list(folders)) if folders else None


def _is_installed(spec: Any) -> bool:
    place = spec.origin or next(iter(spec.submodule_search_locations or ()), "")
    root = Path(place).parents[1 if spec.origin and spec.submodule_search_locations else 0]
    if root.name in ("site-packages", "dist-packages"):
        return True
    # pip --target installs beside the user's own modules.
    entry = "\n" + Path(place).relative_to(root).as_posix()
    return any(
        entry in "\n" + record.read_text("utf-8") for record in root.glob("*.dist-info/RECORD")
    )


def _parse(path: Path) -> ast.Module | None:
    with suppress(SyntaxError, ValueError):
        return ast.parse(path.read_bytes()) if path.suffix == ".py" else None
    return None


def _file_of(name: str) -> Path | None:
    origin = getattr(_find(name), "origin", None)
    return Path(origin) if origin and Path(origin).is_file() else None


def module_digest(name: str) -> str | None:
    """Of the file as it is now. Its comments and layout make no difference."""
    path = _file_of(name)
    if path is None:
        return None
    tree = _parse(path)
    return digest(path.read_bytes() if tree is None else ast.dump(tree), 8)


def unlike_file(name: str) -> list[str]:
    """A loaded module's plain constants that were set since, or whose file was edited since."""
    path = _file_of(name)
    tree = _parse(path) if path and name in sys.modules else None
    if tree is None:
        return []
    n_stores = Counter(
        node.id
        for node in ast.walk(tree)
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
    )
    found = []
    for node in tree.body:
        target = getattr(node, "targets", [getattr(node, "target", None)])[0]
        if isinstance(target, ast.Name) and isinstance(
            value := getattr(node, "value", None), ast.Constant
        ):
            loaded = getattr(sys.modules[name], target.id, value.value)
            is_plain = isinstance(loaded, (int, float, str)) and value.value is not None
            if n_stores[target.id] == 1 and is_plain and loaded != value.value:
                found.append(
                    f"{name}.{target.id} is {loaded!r} here, and {value.value!r} in its file"
                )
    return found


@cache
def _distribution_names() -> Any:
    return metadata.packages_distributions()


def _distributions(package: str) -> list[metadata.Distribution]:
    with suppress(metadata.PackageNotFoundError):
        return [metadata.distribution(package)]
    return [metadata.distribution(name) for name in _distribution_names().get(package, ())]


class Imports:
    """Modules, and all the user's own that those import, in a function or at the top."""

    def __init__(self) -> None:
        self.digests: dict[str, str] = {}
        self.folders: list[Path] = []
        self.packages: set[str] = set()
        self._is_users: dict[str, bool] = {}

    def add(self, name: str) -> bool:
        """Return whether the module is the user's own."""
        if name not in self._is_users:
            package = name.partition(".")[0]
            self._is_users[name] = self._classify(name) if name == package else self.add(package)
            # A script also holds the grid, so only what the learner uses of it counts.
            if self._is_users[name] and package != "__main__":
                self._read(name)
        return self._is_users[name]

    def _classify(self, package: str) -> bool:
        if package in ("", "varsort", *sys.stdlib_module_names):
            return False
        spec = None if package == "__main__" else _find(package)
        is_installed = spec is not None and _is_installed(spec)
        if is_installed:
            self.packages.add(package)
        return not is_installed

    def _read(self, name: str) -> None:
        parent = name.rpartition(".")[0]
        self.add(parent)
        path = _file_of(name)
        if path is None:
            return
        self.digests[name] = module_digest(name) or ""
        self.folders.append(path.parent)
        for node in ast.walk(_parse(path) or ast.Pass()):
            if isinstance(node, ast.Import):
                for alias in node.names:
                    self.add(alias.name)
            elif isinstance(node, ast.ImportFrom):
                with suppress(ImportError):
                    package = name if path.stem == "__init__" else parent
                    module = resolve_name("." * node.level + (node.module or ""), package)
                    for alias in node.names:
                        self.add(f"{module}.{alias.name}")

    def _installed(self) -> list[metadata.Distribution]:
        return [found for package in sorted(self.packages) for found in _distributions(package)]

    def versions(self) -> list[str]:
        return list(dict.fromkeys(f"{found.name} {found.version}" for found in self._installed()))

    def local_builds(self) -> list[str]:
        """The file lists of packages from a folder or git, which change without a new version."""
        return [
            found.read_text("RECORD") or ""
            for found in self._installed()
            if any(
                mark in (found.read_text("direct_url.json") or "")
                for mark in ("dir_info", "vcs_info")
            )
            and "conda" not in (found.read_text("INSTALLER") or "")
        ]
