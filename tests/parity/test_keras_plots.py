"""Model.summary against Python's, and the files of plot_model and plot_history."""

import itertools
import re
from xml.etree import ElementTree

import keras
import numpy as np
import pytest
from keras import layers

ODD_NAME = '<b a="1">&amp;\\N'


def branching():
    """It has a shared layer, an operation, two inputs and outputs, and nested models, one with two outputs."""
    x = keras.Input((4,), name="x")
    stack = keras.Sequential([keras.Input((4,)), layers.Dense(4, "tanh"), layers.Dense(4)], name="stack")
    pair = keras.Model(x, [layers.Dense(4, name="left")(x), layers.Dense(2, name="right")(x)], name="pair")
    a, b = keras.Input((3,), name="a"), keras.Input((3,), name="b")
    shared = layers.Dense(4, "relu", name="shared")
    left, right = pair(shared(a) + stack(shared(b)))
    outputs = [layers.Dense(300, trainable=False, name="frozen")(left), layers.Dense(1, name=ODD_NAME)(right)]
    return keras.Model([a, b], outputs, name="branching")


def forking():
    x = keras.Input((4,))
    return keras.Model(x, [layers.Dense(2)(x), layers.Dense(3)(x)])


def chain():
    x = keras.Input((4,))
    return keras.Model(x, layers.Dense(2)(x * 2))


def sequential():
    return keras.Sequential([keras.Input((5, 4)), layers.Dense(2), layers.Dense(3, trainable=False)])


def run(run_cpp, model, folder):
    model.save(folder / "model.keras")
    return run_cpp("keras_plots", folder / "model.keras", folder)


@pytest.fixture(scope="module")
def drawn(run_cpp, tmp_path_factory):
    folder = tmp_path_factory.mktemp("keras_plots")
    run(run_cpp, branching(), folder)
    return folder


@pytest.mark.parametrize("make", [branching, forking, chain, sequential])
def test_summary_has_pythons_rows_and_totals(run_cpp, tmp_path, monkeypatch, make):
    ours = run(run_cpp, make(), tmp_path)
    printed = []
    monkeypatch.setenv("COLUMNS", "300")
    keras.models.load_model(tmp_path / "model.keras").summary(line_length=290, print_fn=printed.append)
    theirs = printed[0]

    def plain(cell):
        """Without Python's brackets round a list, its indices of calls and tensors, and its dash for no source."""
        return re.sub(r"(\[\d+\])+|[][]|^-$", "", cell.strip())

    expected = [re.split("[│┃]", line)[1:-1] for line in theirs.splitlines() if line.startswith(("│", "┃"))]
    actual = [re.split(" {3,}", line) for line in ours.splitlines() if "   " in line]
    assert len(expected) > 2
    assert [list(map(plain, row)) for row in actual] == [[*filter(None, map(plain, row))] for row in expected]
    assert re.findall(r"\S+ params: [\d,]+", ours) == re.findall(r"\S+ params: [\d,]+", theirs)


def boxes_in(group):
    """Each box's name, texts, corners and element. No two may overlap."""
    boxes = []
    for box in group.findall("{*}g"):
        corner = np.array(re.findall(r"[-\d.]+", box.get("transform")), float)
        size = [float(box.find("{*}rect").get(side)) for side in ("width", "height")]
        texts = [text.text for text in box.findall("{*}text")]
        boxes.append((box.find("{*}title").text, texts, (corner, corner + size), box))
    areas = [box[2] for box in boxes]
    assert not any((a[0] < b[1]).all() and (b[0] < a[1]).all() for a, b in itertools.combinations(areas, 2))
    return boxes


def test_plot_model_has_a_box_for_each_call(drawn):
    drawing = ElementTree.parse(drawn / "plain.svg").find("{*}g")
    titles = sorted(texts[0] for _, texts, _, _ in boxes_in(drawing))
    assert titles == ["Add", *["Dense"] * 4, "Functional", "InputLayer", "InputLayer", "Sequential"]
    assert len(drawing.findall("{*}path")) == 8


def test_plot_model_shows_what_is_asked_for(drawn):
    boxes = {name: (texts, box) for name, texts, _, box in boxes_in(ElementTree.parse(drawn / "full.svg").find("{*}g"))}
    lines = ["input: (None, 4)", "output: (None, 300)", "dtype: float32", "frozen"]
    assert boxes["frozen"][0] == ["Dense", "frozen", "activation: linear", *lines]
    assert {"activation: relu", "trainable", "shared: call 2 of 2"} <= set(boxes["shared"][0])
    assert boxes[ODD_NAME][0][1] == ODD_NAME
    assert [name for name, *_ in boxes_in(boxes["pair"][1].find("{*}g"))] == ["x", "left", "right"]


@pytest.mark.parametrize(("rankdir", "axis", "sign"), [("TB", 1, 1), ("BT", 1, -1), ("LR", 0, 1), ("RL", 0, -1)])
def test_plot_model_runs_in_each_direction(drawn, rankdir, axis, sign):
    boxes = boxes_in(ElementTree.parse(drawn / f"{rankdir}.svg").find("{*}g"))
    places = {name: sign * area[0][axis] for name, _, area, _ in boxes}
    assert places["b"] < places["stack"] < places["pair"] < places["frozen"]


def test_dot_keeps_names_inside_their_quotes(drawn):
    dot = (drawn / "full.dot").read_text()
    assert r"\n&lt;b a=\"1\"&gt;&amp;amp;\\N\n" in dot
    syntax = re.sub(r'"(\\.|[^"\\])*"', "", dot)
    assert (syntax.count("subgraph cluster"), syntax.count("->"), syntax.count('"')) == (2, 8 + 1 + 2, 0)


def test_plot_history_puts_values_where_the_axes_say(drawn):
    charts = {chart.find("{*}text").text: chart for chart in ElementTree.parse(drawn / "history.svg").findall("{*}g")}
    assert list(charts) == ["loss", "a<b>&c", "learning_rate"]

    def curves(chart):
        lines = []
        for style, coordinate, offset in ("tick", "x", 0), ("tick end", "y", 4):
            ticks = chart.findall(f"{{*}}text[@class='{style}']")
            lines.append(
                np.polyfit([float(t.get(coordinate)) - offset for t in ticks], [float(t.text) for t in ticks], 1)
            )
        for curve in chart.findall("{*}path[@class='curve']"):
            points = np.array(re.findall(r"([\d.]+) ([\d.]+)", curve.get("d")), float)
            yield [np.polyval(line, column) for line, column in zip(lines, points.T, strict=True)]

    training, validation = curves(charts["loss"])
    np.testing.assert_allclose(training, [range(1, 7), [2, 1.25, 1, 0.75, 0.5, 0.25]], atol=2e-3)
    np.testing.assert_allclose(validation, [[2, 4, 6], [1.5, 1, 1.25]], atol=2e-3)
    np.testing.assert_allclose(next(curves(charts["a<b>&c"])), [[1, 3, 4, 6], [0.1, 0.3, 0.4, 0.6]], atol=2e-3)
    assert charts["a<b>&c"].find("{*}path[@class='curve']").get("d").count("M") == 3
    np.testing.assert_allclose(next(curves(charts["learning_rate"]))[1], 0.001, rtol=1e-2)
