"""Other tools' graph objects, as their nodes and edges."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any, NamedTuple

from .names import list_names


class Listing(NamedTuple):
    nodes: list[Hashable]
    directed: list[tuple[Any, Any, Any]]
    undirected: list[tuple[Any, Any, Any]]


def refuse_latent(nodes: list[Any]) -> None:
    if nodes:
        raise ValueError(
            f"the graph has latent nodes ({list_names(nodes, 4)}), and varsort scores only graphs "
            "whose nodes are all observed"
        )


def refuse_edge(source: Any, target: Any, kind: str) -> None:
    raise ValueError(
        f"the edge between {source!r} and {target!r} is {kind}, as in a PAG, a MAG or an ADMG; "
        "varsort scores only directed and undirected edges"
    )


def _is_undirected(source: Any, target: Any, data: dict[str, Any]) -> bool:
    if data.get("type") == "bidirected" or "marks" in data:  # pgmpy's ADMG and MAG
        refuse_edge(source, target, "marked at both ends")
    is_marked = str(data.get("undirected", "")).casefold() in ("true", "1", "1.0")
    return is_marked or str(data.get("directed", "")).casefold() in ("false", "0")


def list_networkx(graph: Any) -> Listing:
    """pgmpy's graphs are among them."""
    refuse_latent(list(getattr(graph, "latents", ())))
    lines = {frozenset(edge) for edge in getattr(graph, "undirected_edges", ())}
    listing = Listing(list(graph.nodes), [], [])
    for source, target, data in graph.edges(data=True):
        is_line = _is_undirected(source, target, data) or not graph.is_directed()
        is_line = is_line or (bool(lines) and frozenset((source, target)) in lines)
        weight = 1.0 if data.get("weight") is None else data["weight"]
        (listing.undirected if is_line else listing.directed).append((source, target, weight))
    return listing


def list_igraph(graph: Any) -> Listing:
    key = next((key for key in ("name", "_nx_name", "label") if key in graph.vs.attributes()), None)
    nodes = graph.vs[key] if key else list(range(graph.vcount()))
    listing = Listing(nodes, [], [])
    for edge in graph.es:
        ends, data = (nodes[edge.source], nodes[edge.target]), edge.attributes()
        is_line = _is_undirected(*ends, data) or not graph.is_directed()
        weight = 1.0 if data.get("weight") is None else data["weight"]
        (listing.undirected if is_line else listing.directed).append((*ends, weight))
    return listing
