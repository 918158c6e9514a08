"""What the columns of an edge list mean, in a file or in a frame."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Sequence
from typing import NoReturn

from .names import loosely

TITLES = {
    "source": {"source", "from", "cause", "parent", "src", "regulator", "tf", "tail", "row"},
    "target": {"target", "to", "effect", "child", "dst", "head", "col"},
    "weight": {"weight", "edgeweight", "coefficient", "coef"},
}
_FIRST_END = re.compile(r"(v|var|variable|node|vertex|gene|protein|name|id|col|column)1")
_OTHER_MARK = re.compile(r"[<o]-+[>o]?|-+o|bidirected|mutual|tail|circle")
_FALSE = re.compile(r"0+([.,]0*)?|false|no|f|n")


def as_title(cell: Hashable) -> str:
    pattern = r"^is[ _.]?(?=\w*directed$)|[ _.]?(node|id|name)$|[ _.]"
    return re.sub(pattern, "", loosely(cell)) or loosely(cell)


def titled_columns(header: Sequence[Hashable], place: str) -> dict[str, int]:
    """By role, or none unless both ends are titled. A pair such as Gene1 and Gene2 gives them."""
    titles = list(map(as_title, header))
    roles = {
        role: [i for i, title in enumerate(titles) if title in known]
        for role, known in TITLES.items()
    }
    stems = [title[:-1] for title in titles if _FIRST_END.fullmatch(title)]
    # V1 to V3 are R's ends and weight, but V1 to V4 head variables.
    stems = [stem for stem in stems if f"{stem}2" in titles and f"{stem}4" not in titles]
    if stems and not (roles["source"] and roles["target"]):
        roles["source"], roles["target"] = ([titles.index(stems[0] + end)] for end in "12")
    if not (roles["source"] and roles["target"]):
        return {}
    for role, found in roles.items():
        if len(found) > 1:
            raise ValueError(f"{place} has more than one {role} column")
    if titles[roles["target"][0]] == "head" and roles["target"] < roles["source"]:
        raise ValueError(
            f"{place} has head before tail, and tools differ on which is the cause; "
            "call them source and target"
        )
    return {role: found[0] for role, found in roles.items() if found}


def require_plain_order(first: str, second: str) -> None:
    """Ends whose titles are not both known are taken in order, unless one title says otherwise."""
    if first in (*TITLES["target"], "id", "index") or second in TITLES["source"]:
        raise ValueError(
            f"the titles {first!r} and {second!r} do not show that the first column holds the "
            "causes; call the ends source and target"
        )


def undirected_labels(
    title: str, labels: Sequence[Hashable], has_weight: bool, fail: Callable[[int, str], NoReturn]
) -> list[bool]:
    """For each label of a further column, whether it marks an undirected edge."""
    cells = list(map(loosely, labels))
    is_false = [_FALSE.fullmatch(cell) is not None for cell in cells]
    if title in ("directed", "undirected", "bidirected"):
        for code, cell in enumerate(cells):
            if not is_false[code] and title == "bidirected":
                fail(code, "marks a bidirected edge, which varsort cannot score")
            if not is_false[code] and not re.fullmatch(r"1([.,]0*)?|true|yes|t|y", cell):
                fail(code, f"has {cell!r}, and not true or false")
        return [no == (title == "directed") for no in is_false]
    for code, cell in enumerate(cells):
        if _OTHER_MARK.fullmatch(cell):
            fail(
                code,
                f"has the mark {cell!r}; edges must point from source to target, or be undirected",
            )
        is_zero = is_false[code] and cell not in ("f", "n")
        if is_zero and not has_weight and title not in ("delay", "lag"):
            fail(
                code,
                f"has {cell!r}, which may mean that there is no edge; head that column 'weight', "
                "or remove it",
            )
    return [cell in ("undirected", "---", "--") for cell in cells]
