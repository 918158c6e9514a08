"""Graph formats that a library reads: GraphML, GML, node-link JSON, DOT and Matrix Market."""

from __future__ import annotations

import io
import json
import re
import warnings
from collections.abc import Iterator
from contextlib import redirect_stdout
from typing import Any

from .._graph import Graph
from .._graph.names import NameIndex, Names, as_names
from .._graph.objects import refuse_edge
from .labels import as_labels
from .text import Text


def _named(graph: Any, nodes: Names | None) -> Graph:
    """Programs number their nodes, and keep the names in an attribute."""
    import networkx

    ids = list(map(str, graph))
    is_numbered = all(re.fullmatch(r"n?\d+|n\d+(::n\d+)+", one) for one in ids)
    index = NameIndex(nodes or ())
    are_known = bool(nodes) and all(index.find(one) is not None for one in ids)
    names = (
        as_labels(one[1:] for one in ids)
        if ids == [f"n{i}" for i in range(len(ids))] and not are_known
        else as_labels(ids)
    )
    # Beside ids that are names, a label is only a caption.
    wants_label = is_numbered or (bool(nodes) and not are_known)
    for key in ("name", "label") if wants_label else ("name",):
        given = [data.get(key) for _, data in graph.nodes(data=True)]
        if any(one not in (None, "") for one in given):
            if None in given and is_numbered:
                raise ValueError(
                    f"the node {ids[given.index(None)]!r} has no {key}, and others have"
                )
            given = [node if one is None else one for one, node in zip(given, ids, strict=True)]
            names = tuple(given) if graph.graph.get("varsort") else as_labels(map(str, given))
            break
    renamed = dict(zip(graph, as_names("the file", names), strict=True))
    return Graph(networkx.relabel_nodes(graph, renamed))


def read_graphml(text: Text, nodes: Names | None) -> Graph:
    from networkx import parse_graphml

    return _named(parse_graphml(re.sub(r"^<\?xml.*?\?>", "", str(text))), nodes)


def write_graphml(graph: Graph, file: Any) -> None:
    import networkx

    network = graph.to_networkx()
    if graph.names is not None:
        if any(
            re.search(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|^$", str(name)) for name in graph.names
        ):
            raise ValueError("GraphML cannot hold an empty name or a control character; write CSV")
        # An id is text, and would be read as a number or a position if it looked like one.
        network.graph["varsort"] = True
        for name in network:
            network.nodes[name]["name"] = name if isinstance(name, (int, float)) else str(name)
    networkx.write_graphml_xml(network, file)


def read_gml(text: Text, nodes: Names | None) -> Graph:
    from networkx import parse_gml

    return _named(parse_gml(str(text), label="id"), nodes)


def read_json(text: Text, nodes: Names | None) -> Graph:
    import networkx

    data = json.loads(str(text))
    key = next((key for key in ("edges", "links") if key in data), None)
    if (
        "nodes" not in data
        or key is None
        or not all(isinstance(one, dict) for one in data["nodes"])
    ):
        raise ValueError(
            "this is JSON, but not a node-link graph with 'nodes' and 'edges' or 'links'"
        )
    if "directed" not in data:
        raise ValueError("this node-link graph does not say whether it is directed; add that key")
    graph = networkx.node_link_graph(data, multigraph=False, edges=key)
    if len(graph) > len(data["nodes"]):
        raise ValueError("its edges name nodes that are not among its nodes' ids")
    return _named(graph, nodes)


def _unquoted(text: Any) -> str:
    """Without its quotes, or the port after a name."""
    found = re.match(r'(?s)"((?:\\.|[^"\\])*)"|[^:]*', str(text))
    assert found is not None
    return found[0] if found[1] is None else found[1].replace('\\"', '"')


def _dot_ends(end: Any) -> list[str]:
    if isinstance(end, str):
        return [_unquoted(end)]
    if end["edges"] or end["subgraphs"]:
        raise ValueError("an edge ends in a subgraph with edges of its own; list them one by one")
    return list(map(_unquoted, end["nodes"]))


def _dot_statements(
    dot: Any, style: dict[str, str]
) -> Iterator[tuple[list[list[str]], dict[str, str]]]:
    """Each node's or edge's ends, and its attributes."""
    parts = [*dot.get_nodes(), *dot.get_edges(), *dot.get_subgraphs()]
    for part in sorted(parts, key=lambda part: part.get_sequence()):
        own = {key: _unquoted(value) for key, value in part.get_attributes().items()}
        if hasattr(part, "get_subgraphs"):
            yield from _dot_statements(part, style)
        elif hasattr(part, "get_source"):
            yield [_dot_ends(part.get_source()), _dot_ends(part.get_destination())], style | own
        elif part.get_name() == "edge":
            style = style | own
        elif part.get_name() not in ("node", "graph"):
            yield [_dot_ends(part.get_name())], own


def read_dot(text: Text, nodes: Names | None) -> Graph:
    import networkx
    import pydot

    with redirect_stdout(io.StringIO()) as complaint, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # pydot uses names that pyparsing has deprecated.
        found = pydot.graph_from_dot_data(str(text))
    if not found or len(found) > 1:
        raise ValueError(f"this is not one graph in DOT: {complaint.getvalue().strip()[-200:]}")
    graph, default = networkx.DiGraph(), "forward" if found[0].get_type() == "digraph" else "none"
    for ends, style in _dot_statements(found[0], {}):
        graph.add_nodes_from(ends[0] + ends[-1])
        if len(ends) == 1 and style.get("label", r"\N") != r"\N":
            graph.nodes[ends[0][0]]["label"] = style["label"]
        way = style.get("dir", default)
        tail = style.get("arrowtail", "normal") if way in ("back", "both") else "none"
        head = style.get("arrowhead", "normal") if way in ("forward", "both") else "none"
        # An invisible edge only places its nodes. A weight of 0 only frees them.
        is_drawn = len(ends) == 2 and "invis" not in style.get("style", "")
        for one, other in ((one, other) for one in ends[0] for other in ends[-1] if is_drawn):
            if "dot" in tail + head or "none" not in (tail, head):
                refuse_edge(one, other, "marked at both ends or by a circle")
            pair = (one, other) if tail == "none" else (other, one)
            is_line = tail == head or style.get("undirected")
            graph.add_edge(*pair, weight=float(style.get("weight", 1)) or 1, undirected=is_line)
    return _named(graph, nodes)


def read_mtx(text: Text) -> Any:
    from scipy.io import mmread

    with warnings.catch_warnings():
        # It announces another sparse type, and either will do.
        warnings.simplefilter("ignore", DeprecationWarning)
        return mmread(io.BytesIO(text.content))


READERS = {"graphml": read_graphml, "gml": read_gml, "json": read_json, "dot": read_dot}
