"""No guess drops or turns a row, a column, an edge or a name."""

import numpy as np
import pandas as pd
import polars as pl
import pytest

import varsort
from varsort import Graph, read_data, read_graph
from varsort._cli import main

X, TRUTH = varsort.simulate(4, 40, edges_per_node=1, seed=0)
FRAME = pd.DataFrame(X, columns=list("abcd"))
GRAPH = Graph(TRUTH, list("abcd"))


def pairs(graph):
    return sorted(edge[:2] for edge in graph.edges())


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("V2,V1\nV2,V3\nV1,V4", [("V1", "V4"), ("V2", "V1"), ("V2", "V3")]),
        ("V1,V2,1\nV2,V3,1", [("V1", "V2"), ("V2", "V3")]),
        ("V1,V2\na,b\nb,c", [("a", "b"), ("b", "c")]),
        ("V1,V2\nV1,V2\nV2,V3", [("V1", "V2"), ("V2", "V3")]),
        ("Gene1,Gene2\nG1,G2\nG2,G3", [("G1", "G2"), ("G2", "G3")]),
        ("Gene1,Gene2,Type\na,b,+\nb,c,-", [("a", "b"), ("b", "c")]),
        ("Target Node,Source Node,pmid,note,sign\na,b,77,x,+\nb,c,78,,-", [("b", "a"), ("c", "b")]),
        ("a,b,0.5,seen,2019\nb,c,2,seen,2020", [("a", "b"), ("b", "c")]),
        ("a\tb\t+\nb\tc\t-", [("a", "b"), ("b", "c")]),
        ("G1\tG2\t1\nG2\tG3\t1\nG1\tG3\t0", [("G1", "G2"), ("G2", "G3")]),
        ("cause,effect,delay\n3,1,2\n1,2,0\n2,4,0", [(1, 2), (2, 4), (3, 1)]),
        ("source,target,weight\nsource,target,1", [("source", "target")]),
    ],
)
def test_edge_lists_that_prove_their_reading(save, content, expected):
    assert pairs(read_graph(save(content))) == expected
    nodes = sorted({end for edge in expected for end in edge})
    assert pairs(read_graph(save(content), nodes=nodes)) == expected


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("V1,V2\nV2,V3", "header=True or False"),
        ("cause,effect\neffect,other", "header=True or False"),
        ("3,1,2\n1,2,0\n2,4,0\n0,4,1", "could be a delay"),
        ("3,1,1\n1,2,0\n2,4,1\n0,4,1", "could be a delay"),
        ("from,to,strength,direction\na,b,0.9,1\nb,c,0.1,0.5", "not every row is an edge"),
        ("from,to,score\na,b,0.9\nb,a,0.1\nb,c,0.2\nc,b,0.7", "not every row is an edge"),
        ("source,target,directed\na,b,maybe", "not true or false"),
        ("source,target\na,b\nB,c", "spells it otherwise"),
    ],
)
def test_edge_lists_that_do_not(save, content, words):
    with pytest.raises(ValueError, match=words):
        read_graph(save(content))


def test_options_settle_an_edge_list(save):
    assert [read_graph(save("V1,V2\nV2,V3"), header=said).n_edges for said in (True, False)] == [
        1,
        2,
    ]
    short = save("from,to\n1,2\n2,3")
    with pytest.raises(ValueError, match="first_node="):
        read_graph(short, nodes=4)
    assert pairs(read_graph(short, nodes=4, first_node=1)) == [(0, 1), (1, 2)]
    assert varsort.shd([(0, 1), (1, 2), (2, 3)], read_graph(short, first_node=0)) == 1


def test_a_column_that_says_which_edges_are_directed(save):
    graph = read_graph(save("source,target,weight,directed\na,b,1,True\nb,c,1,False"))
    assert graph == Graph.from_edges([("a", "b")], undirected=[("b", "c")])


def test_a_first_column_is_kept_unless_it_is_shown_to_be_an_index(save):
    for first in range(1980, 2020), range(20, 100, 2):
        table = save(FRAME.set_axis(first).to_csv(header=False))
        assert read_data(table).shape == read_data(table, header=False).shape == (40, 5)
        assert read_data(table, index_col=0).shape == (40, 4)
    counted = FRAME.set_axis(range(1, 41))
    assert "x" in read_data(save(counted.rename_axis("x").to_csv()))
    with pytest.raises(ValueError, match="index_col=0 or False"):
        read_data(save(counted.to_csv(header=False)))
    with_id = save(counted.rename_axis("id").to_csv())
    assert ["id" in read_data(with_id, index_col=said) for said in (None, False)] == [False, True]
    assert list(read_data(with_id, index_col="b")) == ["id", "a", "c", "d"]


def test_an_index_that_went_through_polars(tmp_path):
    FRAME.iloc[[3, 0, 7, 5]].to_parquet(tmp_path / "x.parquet")
    pl.read_parquet(tmp_path / "x.parquet").write_parquet(tmp_path / "y.parquet")
    assert list(read_data(tmp_path / "y.parquet")) == list(FRAME)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("NA,,,4.5\n1,2,3,4\n5,6,7,8", "row 1, column 1 has a missing"),
        ("s1,,,4.5\ns2,2,3,4\ns3,6,7,8", "row 1, column 2 has a missing"),
        ("1.5,inf\n1,2\n3,4", "row 1, column 2 has 'inf'"),
        ("a;b\n1.234;2\n987;3\n12.500;1", "decimals or thousands"),
        ("a\tb\n1.234\t2\n987\t3\n12.500\t1", "decimals or thousands"),
        ("a,b,c\n1,2,\n3,4,\n", r"row 2, column 3 \('c'\) has a missing"),
        (
            "400.5,402.5,404.5,406.5\n" + FRAME.to_csv(header=False, index=False),
            "header=True or False",
        ),
        ("5290,207,7157\n" + "1,0,4\n3,2,2\n" * 9, "header=True or False"),
    ],
)
def test_data_that_could_be_misread(save, content, words):
    with pytest.raises(ValueError, match=words):
        read_data(save(content))


def test_the_decimal_mark_can_be_said_or_shown(save):
    table = save("a;b\n1.234;2\n987;3\n12.500;1")
    assert [read_data(table, decimal=mark).a[0] for mark in ".,"] == [1.234, 1234]
    assert read_data(save("a;b\n1.234;0.5\n987;3")).a[0] == 1.234
    assert read_data(save("a;b\n1.234,5;2\n987;3")).a[0] == 1234.5


def test_what_is_left_out_is_said_in_the_report(save, capsys):
    lines = (
        FRAME.assign(remark=["fine, 2 runs", *[""] * 38, "late"]).to_csv(index=False).splitlines()
    )
    data = save("\n".join([*lines[:5], ",,,,", "NA,NA,NA,NA,", *lines[5:], ",,,,"]))
    with pytest.warns(UserWarning, match="'remark'"):
        frame = read_data(data)
    pd.testing.assert_frame_equal(frame, FRAME)
    varsort.write_graph(GRAPH, data.with_name("g.csv"))
    assert main(["audit", str(data), str(data.with_name("g.csv"))]) == 0
    for report in str(varsort.audit(frame, GRAPH)), capsys.readouterr().out:
        assert "text: 'remark'" in report
        assert "missing: 2 of the rows" in report


def test_a_row_of_level_counts_is_no_sample(save):
    codes = np.random.default_rng(0).integers(0, [2, 3, 2], (50, 3))
    frame = read_data(
        save("a,b,c\n2,3,2\n" + pd.DataFrame(codes).to_csv(header=False, index=False))
    )
    assert (frame.to_numpy() == codes).all()
    assert "categories" in frame.attrs["notes"][0]


@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize("width", [2, 3, 4, 10])
def test_data_is_not_an_edge_list(tmp_path, width, header):
    values = np.random.default_rng(0).normal(size=(50, width))
    frame = pd.DataFrame(values, columns=[f"X{i + 1}" for i in range(width)])
    frame.to_csv(tmp_path / "data.csv", index=False, header=header)
    with pytest.raises(ValueError, match=r"looks like data|neither a square"):
        read_graph(tmp_path / "data.csv")


def test_titles_prove_that_fractions_name_nodes(save):
    assert read_graph(save("source,target\n1.1,1.2\n1.2,2.1")).n_edges == 2


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("MEK1,MEK2\nRAF,ERK\nERK,AKT", "header or an edge"),
        ("MEK1,MEK2,activates\nRAF,ERK,inhibits", "header or an edge"),
        ("0,1,2\n1,2,0.5\n2,3,0.7", "header or an edge"),
        ("a b\nb c\n# comment\nc d", "starts a comment"),
        ("from,to,prob\na,b,1\nb,c,.9\na,c,.01", "not every row is an edge"),
        ("from,to,bidirected\na,b,False\nb,c,True", "bidirected"),
        ("node1,node2,endpoint1,endpoint2\na,b,ARROW,TAIL", "has the mark"),
        ("head,relation,tail\na,causes,b", "tools differ"),
        ("3,1,1\n1,2,1\n2,4,0\n0,4,0", "could be a delay"),
    ],
)
def test_edges_are_not_dropped_invented_or_turned(save, content, words):
    with pytest.raises(ValueError, match=words):
        read_graph(save(content))


@pytest.mark.parametrize("header", ["node,parent", "effect,driver", "id,u,v"])
def test_a_header_that_hints_at_another_order_is_refused(save, header):
    rows = "\n1,b,a\n2,c,b" if header.count(",") == 2 else "\nb,a\nc,b"
    with pytest.raises(ValueError, match="call the ends source and target"):
        read_graph(save(header + rows), header=True)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("a;b;c\n1 234,5;1;2\n2 345,1;2;3\n3 100,2;4;1", "1 234,5"),
        ("a;b;c\n1'234.50;1;2\n2'345.10;2;3\n3'100.20;4;1", "234.50"),
        ("X,Y,Z\n1,2.5,1\n2,1.5,3\n3,1.1,2", "index_col="),
        ("a,b\n1,5,2,5\n3,1,4,2", "decimal commas"),
    ],
)
def test_variables_are_not_dropped_or_split(save, content, words):
    with pytest.raises(ValueError, match=words):
        read_data(save(content))


@pytest.mark.parametrize("read", [pd.read_csv, pl.read_csv])
def test_a_frame_of_edges_means_what_its_file_does(save, read):
    for content in (
        "source,target,weight,undirected\na,b,2,0\nb,c,1,1",
        "to,from,coef,is_directed\nb,a,2,True\nc,b,1,False\nc,a,0,True",
        "child,parent,weight,type\nb,a,2,-->\nc,b,1,---",
    ):
        expected = Graph.from_edges([("a", "b", 2)], undirected=[("b", "c")])
        assert Graph.from_edges(read(save(content))) == read_graph(save(content)) == expected
    with pytest.raises(ValueError, match="has the mark '<->'"):
        Graph(read(save("source,target,type\na,b,<->")))


def test_integer_row_labels_in_parquet_are_matched(tmp_path):
    graph = Graph(TRUTH, [10, 20, 30, 40])
    graph.to_pandas().iloc[::-1].rename(columns=str).to_parquet(tmp_path / "graph.parquet")
    assert read_graph(tmp_path / "graph.parquet") == graph


def test_names_beside_an_array_are_its_names(tmp_path):
    from scipy.io import savemat

    names = ["rain", "wet", "a", "slip"]
    arrays = {"X": X, "W": np.asarray(TRUTH), "names": names}
    np.savez(tmp_path / "both.npz", **arrays)
    savemat(tmp_path / "both.mat", arrays)
    savemat(tmp_path / "cells.mat", arrays | {"names": np.array(names, object)})
    for file in tmp_path.iterdir():
        assert list(read_data(file).columns) == names
        assert read_graph(file) == Graph(TRUTH, names)


def test_each_graphs_error_names_its_own_flag(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "titled.csv").write_text("source,target\n0,1\n1,2\n2,3")
    (tmp_path / "bare.csv").write_text("0,1\n1,2\n2,3")
    for files, flag in (["titled.csv", "bare.csv"], "graph"), (["bare.csv", "titled.csv"], "truth"):
        assert main(["score", *files]) != 0
        assert f"--{flag}-header" in capsys.readouterr().err
        assert main(["score", *files, f"--no-{flag}-header", "--json"]) == 0
        assert '"shd": 0' in capsys.readouterr().out
