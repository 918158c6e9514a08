import io

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import varsort
from varsort import Graph, read_data, read_graph, write_data, write_graph

NAMES = ["Raf", "größe", "a b", "PIP2"]
FRAME = pd.DataFrame(varsort.simulate(4, 80, edges_per_node=1, seed=0)[0], columns=NAMES)
GRAPH = Graph.from_edges([("größe", "Raf", -1.5), ("größe", "a b", 0.25)], NAMES)


def savetxt(**options):
    stream = io.StringIO()
    np.savetxt(stream, FRAME.to_numpy(), **options)
    return stream.getvalue()


PLAIN = FRAME.to_csv(index=False)
NAMED_TABLES = {
    "pandas": FRAME.to_csv(),
    "pandas, saved twice": FRAME.reset_index(names="Unnamed: 0").to_csv(index=False),
    "text index": FRAME.rename(index="cell {}".format).rename_axis("sample").to_csv(),
    "filtered, with ids": FRAME.set_axis(range(900, 100, -10))
    .rename_axis("sample_id")
    .reset_index()
    .to_csv(),
    "counter": FRAME.rename_axis("ID").to_csv(),
    "R write.csv": FRAME.rename(index=lambda i: str(i + 1)).to_csv(quoting=2),
    "R write.table": FRAME.rename(index=str).to_csv(sep=" ", quoting=2, index_label=False),
    "R write.csv2": FRAME.to_csv(sep=";", decimal=","),
    "Excel UTF-8": PLAIN.replace("\n", "\r\n").encode("utf-8-sig"),
    "Excel Windows": PLAIN.encode("cp1252"),
    "Excel Unicode text": FRAME.to_csv(sep="\t", index=False).encode("utf-16"),
    "title and gaps": "Run 7, final,,\nMade 2020,,,\n,,,\n"
    + PLAIN.replace("\n", "\n,,,\n", 3)
    + "\n\n",
    "sep line": "sep=;\n" + FRAME.to_csv(sep=";", index=False),
    "margins": "".join(f",{line},,\n" for line in PLAIN.splitlines()),
    "minus signs": PLAIN.replace(",-", ",−"),
    "padding": PLAIN.replace(",", " , "),
    "savetxt": savetxt(delimiter=",", header=",".join(NAMES)),
}


@pytest.mark.parametrize("form", NAMED_TABLES)
def test_data_as_people_save_them(save, form):
    pd.testing.assert_frame_equal(read_data(save(NAMED_TABLES[form])), FRAME, check_exact=True)


@pytest.mark.parametrize(
    "content",
    [
        savetxt(),
        savetxt(header="simulated data"),
        FRAME.to_csv(header=False),
        FRAME.to_csv(header=False, index=False),
        pd.DataFrame(FRAME.to_numpy()).to_csv(),
        pd.DataFrame(FRAME.to_numpy()).to_csv(index=False),
    ],
)
def test_data_without_names(save, content):
    pd.testing.assert_frame_equal(
        read_data(save(content)), pd.DataFrame(FRAME.to_numpy()), check_exact=True
    )


def test_integer_names_and_integer_data(save):
    genes = FRAME.set_axis([5290, 207, 7, 1956], axis=1)
    pd.testing.assert_frame_equal(read_data(save(genes.to_csv(index=False))), genes)
    assert read_data(save("4,1,0\n2,2,7\n0,1,1\n3,3,3\n")).shape == (4, 3)
    unclear = save("0,1,2\n2,2,7\n0,1,1\n3,3,3\n")
    with pytest.raises(ValueError, match="header=True or False"):
        read_data(unclear)
    assert [len(read_data(unclear, header=header)) for header in (True, False)] == [3, 4]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("a,b\n1.5,2\n\n3,\n4,5\n", r"row 4, column 2 \('b'\) has a missing value"),
        ("a,b\nNA,2.5\n3,4\n", r"row 2, column 1 \('a'\) has a missing value \(NA\)"),
        ("1.5,NA,2\n3,4,5\n6,7,8\n", "row 1, column 2 has a missing value"),
        ("a,b\n1,2\n3,high\n4,5\n", r"row 3, column 2 \('b'\) has 'high'"),
        ("a,b\n1,2\n3,inf\n4,5\n", "row 3, column 2"),
        ("a,b\n1,2\n3,1_0\n4,5\n", "'1_0'"),
        ("a,b\n1,2\n3,4,5\n4,5\n", "row 3 has 3 cells"),
        ("a,b\n1.5,2,3\n3.5,4,5\n", "2 names for 3 columns"),
        ("a,a\n1,2\n3,4\n", "'a' more than once"),
        ("a;b\n1,234;2\n3;4\n", "decimals or thousands"),
        ("a;b\n1,5;2\n1.234;4\n", "decimal comma"),
        ("a,b\n", "no rows"),
        ("a,b\n12%,2.5\n31%,3\n", "'12%'"),
        ("a,b\n1.2 mg,2.5\n3 mg,3\n", "'1.2 mg'"),
        ("id,a\nx,1.5\ny,2\nTotal,3.5\n", "last row is labelled 'Total'"),
        ("\n\n", "empty"),
        (b"PK\x03\x04\x00\x00\x81\x8d", "not a text file"),
        ("9\na b\n1\n.5\n", r"row 4, column 2 \('b'\) has a missing"),
    ],
)
def test_errors_in_data_name_the_place(save, content, words):
    with pytest.raises(ValueError, match=rf"file\.csv: .*{words}"):
        read_data(save(content))


@pytest.mark.parametrize("suffix", [".csv", ".TSV", ".npy", ".parquet"])
def test_data_round_trip(tmp_path, suffix):
    write_data(FRAME, tmp_path / f"x{suffix}")
    back = read_data(tmp_path / f"x{suffix}")
    assert_array_equal(back, FRAME)
    assert suffix == ".npy" or list(back.columns) == NAMES
    write_data(FRAME.mask(FRAME > 2), tmp_path / f"y{suffix}")
    with pytest.raises(ValueError, match=r"y\..*row \d+.*column.*missing"):
        read_data(tmp_path / f"y{suffix}")


MATRIX = GRAPH.to_pandas()
EDGES = pd.DataFrame(GRAPH.edges(), columns=["source", "target", "weight"])
GRAPH_TABLES = {
    "edges": EDGES.to_csv(index=False),
    "edges with an index": EDGES.to_csv(),
    "edges from R": EDGES.set_axis(["from", "to", "weight"], axis=1).to_csv(
        sep=" ", quoting=2, index_label=False
    ),
    "edges turned round": EDGES.iloc[:, ::-1].to_csv(index=False).upper().replace("SS", "ß"),
    "edges without a header": EDGES.to_csv(header=False, index=False, sep="\t"),
    "edges with commas": "Truth\n\n" + EDGES.to_csv(index=False, sep=";", decimal=","),
    "edges by position": "1,0,-1.5\n1,2,0.25\n0,3,0\n2,3,0\n",
    "edges from networkx": "1 0 {'weight': -1.5}\n1 2 {'weight': 0.25, 'kind': 'a b'}\n",
    "edges from savetxt": "1.000000e+00 0.000000e+00 -1.5\n1.000000e+00 2.000000e+00 0.25\n",
    "edges from a bare frame": pd.DataFrame(GRAPH.edges()).to_csv(index=False),
    "edges from a bare frame, indexed": pd.DataFrame(GRAPH.edges()).to_csv(),
    "matrix with a corner": pd.DataFrame(GRAPH.to_numpy()).rename_axis("node").to_csv(),
    "matrix": MATRIX.to_csv(),
    "matrix shuffled": MATRIX.iloc[[2, 0, 3, 1], ::-1].to_csv(),
    "matrix with a header only": MATRIX.to_csv(index=False),
    "matrix with numbered rows": MATRIX.reset_index(drop=True).to_csv(),
    "matrix with row names only": MATRIX.to_csv(header=False),
    "matrix from R": MATRIX.to_csv(sep=" ", quoting=2, index_label=False),
    "matrix bare": MATRIX.to_csv(header=False, index=False),
    "matrix with numbers as names": pd.DataFrame(GRAPH.to_numpy()).to_csv(index=False),
}


@pytest.mark.parametrize("form", GRAPH_TABLES)
def test_graphs_as_people_save_them(save, form):
    assert read_graph(save(GRAPH_TABLES[form]), nodes=NAMES) == GRAPH


@pytest.mark.parametrize("d", [2, 3, 4])
def test_tiny_matrices_are_not_edge_lists(save, d):
    for W in np.eye(d, k=1, dtype=int), np.eye(d, k=-1, dtype=bool), np.zeros((d, d)):
        frame = pd.DataFrame(W, columns=list("abcd"[:d]), index=list("abcd"[:d]))
        for header, index in (True, True), (True, False), (False, False):
            assert_array_equal(
                read_graph(save(frame.to_csv(header=header, index=index))).to_numpy(), W
            )


@pytest.mark.parametrize(
    ("name", "format"),
    [
        ("g.csv", None),
        ("g.tsv", "matrix"),
        ("g.txt", None),
        ("g.graphml", None),
        ("g.npy", None),
        ("g.npz", None),
    ],
)
def test_graphs_round_trip_with_isolated_nodes(tmp_path, name, format):
    for names in None, ["x", "=1+1", "'@y", "z"]:
        for graph in Graph(GRAPH.to_numpy() != 0, names), Graph(np.zeros((4, 4)), names):
            write_graph(graph, tmp_path / name, format=format)
            assert read_graph(tmp_path / name).n_nodes == 4
            assert read_graph(tmp_path / name, nodes=names or 4) == graph


@pytest.mark.parametrize("name", ["g.csv", "g.txt", "g.graphml"])
def test_undirected_edges_round_trip(tmp_path, name):
    graph = Graph.from_edges([("a", "b")], list("abc"), undirected=[("b", "c")])
    write_graph(graph, tmp_path / name)
    assert read_graph(tmp_path / name, nodes=graph.names) == graph
    with pytest.raises(ValueError, match="2-cycles"):
        write_graph(graph, tmp_path / "g.npy")


def test_names_stay_text_in_a_spreadsheet(tmp_path):
    names = ["=SUM(A1)", "+x", "-y", "@z"]
    write_data(FRAME.set_axis(names, axis=1), tmp_path / "x.csv")
    assert (tmp_path / "x.csv").read_text().startswith("'=SUM(A1),'+x,'-y,'@z\n")
    assert list(read_data(tmp_path / "x.csv")) == names


def test_graphml_from_igraph_keeps_its_names(tmp_path):
    graph = nx.DiGraph([("n0", "n1")])
    nx.set_node_attributes(graph, {"n0": "b", "n1": "a"}, "name")
    nx.write_graphml(graph, tmp_path / "g.graphml")
    assert read_graph(tmp_path / "g.graphml").edges() == [("b", "a", 1)]


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("g.csv", "source,target\nRaf,PIP2\nRaf,Mek\n", "row 3, column 2 names 'Mek'"),
        ("g.csv", "source,target\nRaf,PIP2\nRaf,\nPIP2,größe\n", "row 3, column 2 has no node"),
        ("g.csv", "cause,effect,delay\nRaf,raf,0\n", "row 2 has .* cause itself"),
        ("g.csv", "source,target,weight\nRaf,PIP2,strong\n", "row 2, column 3 has 'strong'"),
        ("g.csv", "tf,gene\nRaf,PIP2\n", "neither nodes nor the header"),
        ("g.csv", MATRIX.iloc[:3].to_csv(), "3 rows of 4"),
        (
            "g.csv",
            MATRIX.rename(columns={"Raf": "Ras"}, index={"Raf": "Ras"}).to_csv(),
            "column 2 names 'Ras'",
        ),
        ("g.txt", "Graph Nodes:\nRaf;PIP2\n\nGraph Edges:\n1. Raf o-> PIP2\n", "row 5"),
        (
            "g.txt",
            "Graph Nodes:\nRaf;PIP2\n\nGraph Edges:\n1. Raf --> Mek\n",
            "row 5, column 12 names 'Mek'",
        ),
        ("g.csv", "from,to,Freq\nRaf,PIP2,1\nPIP2,Raf,0\n", "row 3, column 3 has '0'"),
        ("g.csv", "Node1,Kind,Node2\nRaf,<--,PIP2\n", "the mark '<--'"),
        ("g.csv", "0,1\n0,2\n1,2\n", "a header or an edge"),
        ("g.csv", "0,2,1\n1,2,0\n2,1,0\n3,0,2\n", "number the rows"),
        ("g.csv", ",a\n!al0,0\n", "row 1"),
        ("g.graphml", "<graphml", "line 1"),
        ("g.npz", "text", ""),
        ("g.npy", "text", ""),
    ],
)
def test_errors_in_graphs_name_the_place(save, name, content, words):
    with pytest.raises(ValueError, match=f"{name}: .*{words}"):
        read_graph(save(content, name), nodes=NAMES)


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (tmp_path / "g.txt").write_text("old")
    with pytest.raises(ValueError, match="cannot hold the name 'a b'"):
        write_graph(GRAPH, tmp_path / "g.txt")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_tetrads_own_files(public_data):
    cites = read_data(public_data / "tetrad" / "cites.cov.txt")
    assert (cites.n_samples, cites.names[4], cites.matrix[0, 4], cites.matrix[6, 5]) == (
        164,
        "SEX",
        -0.1,
        0.55,
    )
    assert read_data(public_data / "tetrad" / "auto-mpg.data.mixed.max.3.categories.txt").shape == (
        392,
        8,
    )
    assert read_data(public_data / "ecoli70" / "nodes.csv").shape == (46, 2)


def test_marks_and_separators_in_an_edge_list(save, tmp_path):
    graph = read_graph(save("Source,Target,Type\na;1,b;2,Undirected\nb;2,c,Directed\n"))
    assert graph.undirected_edges() == [("a;1", "b;2", 1)]
    write_graph(graph, tmp_path / "g.csv")
    assert read_graph(tmp_path / "g.csv") == graph


def test_wide_tables(tmp_path):
    X = np.random.default_rng(0).normal(size=(3, 9000))
    write_data(X, tmp_path / "x.csv")
    assert_array_equal(read_data(tmp_path / "x.csv"), X)
