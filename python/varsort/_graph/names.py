"""Node names, and how those of two inputs are matched."""

from __future__ import annotations

import unicodedata
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np

Names: TypeAlias = tuple[Hashable, ...]


def as_names(argument: str, names: Iterable[Any], count: int | None = None) -> Names:
    if isinstance(names, (str, bytes, set, frozenset)) or not isinstance(names, Iterable):
        raise TypeError(f"{argument} must be a sequence of names, got {names!r}")
    listed = names.tolist() if hasattr(names, "tolist") else names
    result = tuple(name.item() if isinstance(name, np.generic) else name for name in listed)
    if count is not None and len(result) != count:
        raise ValueError(f"{argument} has {len(result)} names for {count} nodes")
    if len(set(result)) != len(result):
        raise ValueError(f"{argument} has {Counter(result).most_common(1)[0][0]!r} more than once")
    return result


def unless_positions(names: Names) -> Names | None:
    """The names 0, 1, 2, ... say nothing that positions do not."""
    is_counting = not names or (names[0] == 0 and names == tuple(range(len(names))))
    return None if is_counting else names


def loosely(name: Hashable) -> str:
    """The form in which names match whatever their letter case, padding or type."""
    return unicodedata.normalize("NFC", str(name)).strip().casefold()


def list_names(names: Sequence[Hashable], most: int = 12) -> str:
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(map(repr, names[:most])) + more


class NameIndex:
    """Finds a name's position: exactly if it can, else loosely where that is unambiguous."""

    def __init__(self, names: Sequence[Hashable]) -> None:
        self._names = names
        self._exact = {name: position for position, name in enumerate(names)}
        self._loose: dict[str, int | None] | None = None

    def find(self, name: Hashable) -> int | None:
        position = self._exact.get(name)
        if position is not None:
            return position
        if self._loose is None:
            self._loose = {}
            for place, key in enumerate(map(loosely, self._names)):
                self._loose[key] = None if key in self._loose else place
        return self._loose.get(loosely(name))


def positions_of(
    wanted: Sequence[Hashable], names: Sequence[Hashable], who: str, where: str
) -> list[int]:
    """Where each of `wanted`, which belong to `who`, stands among the `names` of `where`."""
    index = NameIndex(names)
    found = [index.find(name) for name in wanted]
    unknown = [name for name, position in zip(wanted, found, strict=True) if position is None]
    if unknown:
        raise ValueError(
            f"{who} names {list_names(unknown)}, but {where} has only {list_names(names)}"
        )
    positions = [position for position in found if position is not None]
    if len(set(positions)) != len(positions):
        repeated = names[Counter(positions).most_common(1)[0][0]]
        raise ValueError(f"{who} names {repeated!r} more than once")
    return positions


def as_numbers(names: Names) -> list[int] | None:
    """The names as integers, if all of them are."""
    is_numeric = all(loosely(name).isdecimal() for name in names)
    return [int(loosely(name)) for name in names] if is_numeric else None


def positions_among_unnamed(
    names: Names, count: int, is_ordered: bool, who: str, where: str
) -> list[int]:
    """Where named nodes stand among `count` unnamed ones."""
    numbers = as_numbers(names)
    if numbers is not None and len(set(numbers)) == len(numbers):
        if is_ordered:
            rising = sorted(numbers)
            if numbers != rising and rising in (list(range(count)), list(range(1, count + 1))):
                raise ValueError(
                    f"{who} has the names {list_names(names, 4)}, and {where} has none, so they "
                    "could match by number or by position; sort the first, or name the second"
                )
        elif not numbers or (min(numbers) == 0 and max(numbers) < count):
            return numbers
        elif min(numbers) >= 1 and max(numbers) == count:
            return [number - 1 for number in numbers]
        else:
            raise ValueError(
                f"{who} numbers its nodes from {min(numbers)} to {max(numbers)}, which does not "
                f"show how they match the {count} unnamed nodes of {where}; list its nodes in "
                "order, "
                "or read it with first_node= (--first-node)"
            )
    if not is_ordered:
        raise ValueError(
            f"{who} has named nodes in no order ({list_names(names, 3)}), but {where} has no names "
            "to match them with; give both names, or list the nodes in order"
        )
    return list(range(len(names)))


def numbers_meet_text(labels: Names | None, names: Names | None) -> bool:
    """Whether `labels` can only be positions among `names`."""
    if not labels or not names or as_numbers(labels) is None:
        return False
    return not any(loosely(name).isdecimal() for name in names)


def locate_nodes(argument: str, nodes: Names, names: Names | None, count: int) -> list[int]:
    """The positions of nodes that are given by name, or else by position."""
    return positions_of(
        nodes,
        range(count) if not names or numbers_meet_text(nodes, names) else names,
        argument,
        "the input",
    )
