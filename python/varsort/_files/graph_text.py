"""Graphs written as statements: dagitty, arrows, bnlearn's model strings, and BIF's structure."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import product

from .._graph import Graph
from .._graph.objects import refuse_edge, refuse_latent
from .labels import as_labels
from .text import ARROW

_COMMENT = r"(?m)^\s*#.*|//.*"


def from_statements(nodes: Iterable[str], edges: Iterable[tuple[str, str, str]]) -> Graph:
    """Each edge is (one end, an arrow, the other end). The nodes come in no order."""
    edges = list(edges)
    spelled = list(dict.fromkeys([*nodes, *(end for edge in edges for end in edge[::2])]))
    name = dict(zip(spelled, as_labels(spelled), strict=True))
    directed, undirected = [(name[node], name[node], 0) for node in spelled], []
    for one, arrow, other in edges:
        if re.fullmatch(r"-+>|→", arrow):
            directed.append((name[one], name[other], 1))
        elif re.fullmatch(r"<-+|←", arrow):
            directed.append((name[other], name[one], 1))
        elif re.fullmatch(r"-+", arrow):
            undirected.append((name[one], name[other]))
        else:
            refuse_edge(one, other, repr(arrow))
    return Graph.from_edges(directed, undirected=undirected)


def _chain(
    groups: Sequence[Sequence[str]], arrows: Sequence[str]
) -> Iterator[tuple[str, str, str]]:
    for before, arrow, after in zip(groups, arrows, groups[1:], strict=False):
        yield from product(before, [arrow], after)


def read_arrows(text: str) -> Graph:
    nodes: list[str] = []
    edges: list[tuple[str, str, str]] = []
    for number, line in enumerate(text.splitlines(), 1):
        statement = re.sub(rf"{_COMMENT}|\s#.*|^\s*\d+\.\s", "", line).strip(" \t;,")
        parts = [part.strip().strip('"') for part in re.split(f"({ARROW})", statement)]
        is_odd = any(
            not name or re.search(r"[,;\[{=\t]|\s[+\-]?\d*\.\d+$", name) for name in parts[::2]
        )
        if statement and (is_odd or (len(parts) == 1 and " " in statement)):
            raise ValueError(
                f"row {number} has {line.strip()!r}, but must be like 'a -> b' or 'a -- b'"
            )
        nodes += parts[::2] if statement else []
        edges += _chain([[name] for name in parts[::2]], parts[1::2])
    return from_statements(nodes, edges)


def read_dagitty(text: str) -> Graph:
    kind, _, rest = re.sub(_COMMENT, "", text).strip().partition("{")
    if kind.strip().casefold() in ("pag", "mag"):
        raise ValueError(
            f"this is a {kind.strip().upper()} in dagitty's text, which varsort cannot score"
        )
    if not rest.endswith("}"):
        raise ValueError("dagitty's text must end with }")
    name = r'"[^"]*"|[\w.]+'
    tokens = re.findall(
        rf'(?:{name})\s*=\s*(?:{name})|\[(?:"[^"]*"|[^\]"])*\]|\{{[^{{}}]*\}}|{name}|[<@]?-+[>@]?|[^\s;]',
        rest[:-1],
    )
    nodes: list[str] = []
    edges: list[tuple[str, str, str]] = []
    last: list[str] = []
    arrow = None
    for token in tokens:
        if re.fullmatch(r"[<@]?-+[>@]?", token) and last and not arrow:
            arrow = token
        elif (len(token) > 1 and token[0] == "[") or re.match(rf"(?:{name})\s*=", token):
            refuse_latent(
                last if re.search(r"\b(latent|unobserved)\b", re.sub('"[^"]*"', "", token)) else []
            )
        elif re.fullmatch(rf"{name}|\{{(?:\s*(?:{name})(?![\w.])\s*[;,]?)*\s*\}}", token):
            found = [one.strip('"') for one in re.findall(name, token)]
            edges += _chain([last, found], [arrow] if arrow else [])
            nodes += found
            last, arrow = found, None
        else:
            raise ValueError(
                f"dagitty's text has {token[:40]!r} where a node or an arrow should be"
            )
    if arrow:
        raise ValueError(f"dagitty's text ends in {arrow!r}")
    return from_statements(nodes, edges)


def _from_families(families: list[tuple[str, list[str]]]) -> Graph:
    nodes = [child.strip(' "') for child, _ in families]
    edges = [
        (parent.strip(' "'), "->", child.strip(' "'))
        for child, parents in families
        for parent in parents
        if parent.strip()
    ]
    if unknown := {edge[0] for edge in edges} - set(nodes):
        raise ValueError(f"{min(unknown)!r} is a parent, but has no entry of its own")
    return from_statements(nodes, edges)


def read_model_string(text: str) -> Graph:
    text = re.sub(rf'{_COMMENT}|^\s*\[1\] (?=")|\n\s*', "", text).strip().strip('"')
    if rest := re.sub(r"\[[^\[\]]+\]", "", text).strip():
        raise ValueError(f"the model string has {rest[:40]!r} outside its brackets")
    entries = (entry.partition("|") for entry in re.findall(r"\[([^\[\]]+)\]", text))
    return _from_families([(child, parents.split(":")) for child, _, parents in entries])


def read_bif(text: str) -> Graph:
    text = re.sub(r"(?s:/\*.*?\*/)|//.*", "", text)
    # The child comes first. The bar and the commas after it are optional.
    found = [
        re.findall(r'"[^"]*"|[^\s|,]+', one)
        for one in re.findall(r"\bprobability\s*\(([^)]*)\)", text)
    ]
    families = [(names[0], names[1:]) for names in found if names]
    declared = {
        name.strip('"') for name in re.findall(r'\bvariable\s+("[^"]*"|[^\s{]+)\s*\{', text)
    }
    if lacking := declared - {child.strip('"') for child, _ in families}:
        raise ValueError(
            f"the variable {min(lacking)!r} has no probability block, so its parents are unknown"
        )
    return _from_families(families)


READERS = {
    "arrows": read_arrows,
    "dagitty": read_dagitty,
    "model string": read_model_string,
    "bif": read_bif,
}
