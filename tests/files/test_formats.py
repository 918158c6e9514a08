"""Each format as the library of its users writes it."""

import gzip
import json
import pickle
import shutil

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import rdata
import scipy.io
from numpy.testing import assert_array_equal

import varsort
from varsort import Graph, read_data, read_graph, shd
from varsort._cli import main

NAMES = list("dcbae")
GRAPH = Graph.from_edges([("d", "b"), ("c", "b"), ("b", "a")], NAMES)
PARTLY = Graph.from_edges([("d", "b"), ("c", "b")], NAMES, undirected=[("a", "e")])
FRAME = pd.DataFrame(varsort.linear_model(GRAPH).sample(30, seed=0).round(6), columns=NAMES)
EDGES = pd.DataFrame([*GRAPH.edges(), ("e", "e", 0)], columns=["from", "to", "weight"])


def numbered(attribute, prefix=""):
    graph = nx.convert_node_labels_to_integers(GRAPH.to_networkx(), label_attribute=attribute)
    return nx.relabel_nodes(graph, lambda node: f"{prefix}{node}" if prefix else node)


DATA_WRITERS = {
    "x.xlsx": lambda path: FRAME.to_excel(path, startrow=2, startcol=1),
    "x.csv.gz": FRAME.to_csv,
    "x.csv.xz": FRAME.to_csv,
    "x.zip": FRAME.to_csv,
    "x.feather": FRAME.to_feather,
    "x.rds": lambda path: rdata.write_rds(path, FRAME),
    "x.RData": lambda path: rdata.write_rda(path, {"d": FRAME, "n": 30}),
    "x.npz": lambda path: np.savez(path, y=GRAPH.to_numpy(), x=FRAME, seed=0),
    "x.mat": lambda path: scipy.io.savemat(path, {"G": GRAPH.to_numpy(), "X": FRAME.to_numpy()}),
}


@pytest.mark.parametrize("name", DATA_WRITERS)
def test_data(tmp_path, name):
    DATA_WRITERS[name](tmp_path / name)
    back = read_data(tmp_path / name)
    assert_array_equal(back, FRAME)
    if name.endswith(("npz", "mat")):
        assert shd(GRAPH, read_graph(tmp_path / name)) == 0
    else:
        assert list(back) == NAMES


GRAPH_WRITERS = {
    "edges.xlsx": lambda path: EDGES.to_excel(path, index=False),
    "matrix.xlsx": GRAPH.to_pandas().to_excel,
    "edges.parquet": EDGES.to_parquet,
    "matrix.parquet": GRAPH.to_pandas().iloc[::-1].to_parquet,
    "edges.rds": lambda path: rdata.write_rds(path, EDGES.astype({"from": object, "to": object})),
    "bn.rds": lambda path: rdata.write_rds(
        path, {"nodes": dict.fromkeys(NAMES, 0), "arcs": EDGES[["from", "to"]][:3].astype(object)}
    ),
    "g.gml": lambda path: nx.write_gml(GRAPH.to_networkx(), path),
    "igraph.gml": lambda path: igraph.Graph.from_networkx(
        numbered("name"), vertex_attr_hashable="id"
    ).write_gml(str(path)),
    "g.dot": lambda path: nx.nx_pydot.write_dot(GRAPH.to_networkx(), path),
    "labels.dot": lambda path: nx.nx_pydot.write_dot(numbered("label"), path),
    "labels.graphml": lambda path: nx.write_graphml(numbered("label", "n"), path),
    "g.graphml.gz": lambda path: nx.write_graphml(GRAPH.to_networkx(), path),
    "g.json": lambda path: path.write_text(
        json.dumps(nx.node_link_data(GRAPH.to_networkx(), edges="edges"))
    ),
    "links.json": lambda path: path.write_text(
        json.dumps(nx.node_link_data(GRAPH.to_networkx(), edges="links"))
    ),
}


@pytest.mark.parametrize("name", GRAPH_WRITERS)
def test_graphs(tmp_path, name):
    GRAPH_WRITERS[name](tmp_path / name)
    assert read_graph(tmp_path / name) == read_graph(tmp_path / name, nodes=NAMES) == GRAPH


@pytest.mark.parametrize("matrix", [GRAPH.to_numpy(), GRAPH.to_scipy()])
def test_matrix_market(tmp_path, matrix):
    scipy.io.mmwrite(tmp_path / "g.mtx", matrix)
    assert read_graph(tmp_path / "g.mtx", nodes=NAMES) == GRAPH


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("digraph { e; {d c} -> b -> a }", GRAPH),
        (
            '/* mine */ strict digraph "G" '
            "{\nrankdir=LR\n"
            'node [shape=box]\nb -> d [dir=back]\nsubgraph x { "c" -> b:n }\nedge [dir=none]\na '
            "-> e\n}",
            PARTLY,
        ),
        (
            'dag {\nbb="0,0,1,1"\nd [exposure,pos="1,2"]\ne\nd -> b <- c\nb -> a [pos="0,1"]\n}',
            GRAPH,
        ),
        ("pdag{ {d c}->b ; a--e }", PARTLY),
        ("# mine\nd -> b\nb <- c\n\na -- e\n", PARTLY),
        ("d → b --> a\nc->b\ne", GRAPH),
        ("[d][c][e][b|d:c][a|b]\n", GRAPH),
        ('[1] "[d][c][e][b|d:c][a|b]"', GRAPH),
        (
            "network unknown {\n}\nvariable d {\n type discrete [ 2 ] { y, n };\n}\n"
            + "".join(
                f"probability ( {family} ) {{\n table 0.5, 0.5;\n}}\n"
                for family in ("d", "c", "e", "b | d, c", "a | b")
            ),
            GRAPH,
        ),
    ],
)
def test_graphs_written_by_hand(save, text, expected):
    assert read_graph(save(text, "g.txt")) == expected


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("Graph Nodes:\na;b;(L1)\n\nGraph Edges:\n1. L1 --> a", "latent nodes"),
        ("Graph Nodes:\na;b\n\nGraph Edges:\n1. a o-o b", "PAG"),
        ("/knowledge\naddtemporal\n\n1 a b\n2 c", "knowledge file"),
        ("dag { u [latent]; u -> a }", "latent nodes"),
        ("dag { a <-> b }", "ADMG"),
        ("pag { a @-> b }", "PAG"),
        ("digraph { a -> b [dir=both, arrowtail=odot] }", "PAG"),
        ("digraph { a -> }", "not one graph in DOT"),
        ("a -> b 0.5\nb -> c 0.7", "row 1"),
        ("[a][b|c]", "'c' is a parent"),
        ('{"a": ["b"]}', "JSON, but not a node-link"),
        ("<!DOCTYPE html><html>", "web page"),
        ("version https://git-lfs.github.com/spec/v1\noid sha256:0", "Git LFS"),
        (pickle.dumps(np.eye(3)), "pickle"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "Portable Network Graphics"),
        (gzip.compress(b"a,b", mtime=0), "(?i:gzip)"),
    ],
)
def test_an_error_says_what_else_a_file_is(save, content, words):
    with pytest.raises(ValueError, match=words):
        read_graph(save(content, "g.txt"))


def test_a_graph_is_not_data(save):
    with pytest.raises(ValueError, match=r"a graph .*dot"):
        read_data(save("digraph { a -> b }"))


def test_a_choice_among_arrays_is_the_users(tmp_path):
    np.savez(tmp_path / "x.npz", train=FRAME, test=FRAME[:9])
    with pytest.raises(ValueError, match="'train', 'test'; say which is the data with key="):
        read_data(tmp_path / "x.npz")
    assert len(read_data(tmp_path / "x.npz", key="test")) == 9


def test_tetrads_square_covariance(save):
    covariance = read_data(save("50\na b\n2 0.5\n0.5 1\n", "x.txt"))
    assert (covariance.n_samples, covariance.matrix.tolist()) == (50, [[2, 0.5], [0.5, 1]])


def test_conventions_in_files_and_commands(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    varsort.write_graph(PARTLY, "truth.csv")
    for convention in "cpdag", "causal-learn", "pcalg", "gadjid", "notears":
        for name in "g.csv", "g.npy", "g.npz":
            varsort.write_graph(PARTLY, name, convention=convention)
            assert read_graph(name, nodes=NAMES, convention=convention) == PARTLY
        assert main(["score", "truth.csv", "g.csv", "--convention", convention, "--json"]) == 0
        assert json.loads(capsys.readouterr().out)["shd"] == 0
    assert (
        main(
            ["simulate", "x.csv", "g.csv", "--nodes", "9", "--seed", "0", "--convention", "lingam"]
        )
        == 0
    )
    assert main(["audit", "x.csv", "g.csv", "--convention", "lingam", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["varsortability"] == varsort.varsortability(
        *varsort.simulate(9, 1000, seed=0)
    )


def test_public_files_as_their_authors_ship_them(public_data, tmp_path):
    endpoints = read_graph(
        public_data / "causal_learn/test_ges_simulated_linear_gaussian_CPDAG.txt"
    )
    assert (endpoints.n_edges, len(endpoints.undirected_edges())) == (7, 2)
    for k in range(1, 11):
        dag, marked = (
            read_graph(public_data / f"syntren_suite/{kind}{k}.npy") for kind in ("DAG", "CPDAG")
        )
        assert shd(dag, marked, cpdag=True) == 0
    both = shutil.copy(public_data / "gcastle/linear_gauss_10nodes_20edges.npz", tmp_path)
    assert (read_data(both).shape[1], read_graph(both).n_edges) == (10, 20)
    counties = read_data(public_data / "chickenpox/hungary-chickenpox.continuous.txt")
    text = (public_data / "chickenpox/hungary_dag.txt").read_text()
    assert read_graph(
        public_data / "chickenpox/hungary_dag.txt", nodes=counties.columns
    ).n_edges == text.count("->")
    assert read_data(public_data / "benchpress/2019_olsson_pavlenko_rios_p15_n1000.csv").shape == (
        1000,
        15,
    )
    assert read_graph(public_data / "benchpress/jonesp15.csv", convention="cpdag").n_edges == 26
    assert read_data(public_data / "causal_learn/alarm.txt").shape == (10000, 37)
