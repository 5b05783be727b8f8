"""Plots, HTML and saved results."""

import itertools
import json
import os
import shutil
import subprocess

import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text

import axibench
from tests.support import CAPTURED, cli

MARKUP = "<img src=x onerror=document.title='ran'>"
ODD = [
    {"価格 $x^$": "$5 and $6", "한국어": MARKUP, "long_name_" * 9: "word " * 50, MARKUP: number, "n": 1}
    for number in range(3)
]
REPORTS = {
    "tiny": lambda: axibench.compare({"a": 1}),
    "sweep": lambda: axibench.compare(dataset="list", rows="1,3,15,100", tokenizers="o200k,cl100k"),
    "folder": lambda: axibench.compare(CAPTURED),
    "odd names": lambda: axibench.profile(ODD),
    "plain text": lambda: axibench.profile(CAPTURED / "pip-list.txt"),
    "changes": lambda: axibench.profile(CAPTURED / "npm-ls.json", CAPTURED / "ruff-check.json"),
    "session": lambda: axibench.session(length=3),
    "surface": lambda: axibench.disclosure(resources=60),
    "one command": lambda: axibench.disclosure(resources=1, verbs=1),
    "count": lambda: axibench.count(*CAPTURED.iterdir()),
}


@pytest.mark.filterwarnings("error")  # matplotlib warns of a missing glyph, and of a layout that does not fit
@pytest.mark.parametrize("case", REPORTS)
def test_no_label_is_clipped_or_overlaps_another(case):
    report = REPORTS[case]()
    assert report.plots
    for figure in map(report.plot, report.plots):
        canvas, (axes,) = FigureCanvasAgg(figure), figure.axes
        canvas.draw()
        assert "o200k" in axes.get_title()
        texts = [
            axes.title,
            axes.xaxis.label,
            *axes.texts,
            *(each for each in axes.get_yticklabels() if not each.get_text()[-1:].isdigit()),
        ]
        boxes = [Text.get_window_extent(text) for text in texts if text.get_text()]
        assert all(figure.bbox.contains(box.x0, box.y0) and figure.bbox.contains(box.x1, box.y1) for box in boxes)
        assert not any(first.overlaps(second) for first, second in itertools.combinations(boxes, 2))


def test_a_plot_goes_on_the_axes_given_and_a_format_keeps_its_colour():
    figure = Figure()
    left, right = figure.subplots(1, 2)
    assert axibench.compare(dataset="list", formats="toon").plot(ax=left) is figure
    axibench.session(formats="toon").plot(ax=right)
    from matplotlib.colors import to_rgba

    assert left.patches[0].get_facecolor() in [to_rgba(line.get_color()) for line in right.lines]


@pytest.mark.parametrize("case", REPORTS)
def test_a_saved_result_renders_as_the_live_one(case, tmp_path):
    live = REPORTS[case]()
    live.save(tmp_path / "saved.json")
    opened = axibench.report(tmp_path / "saved.json")
    assert (opened.to_json(), repr(opened), opened.to_markdown(), opened._repr_html_()) == (
        live.to_json(),
        repr(live),
        live.to_markdown(),
        live._repr_html_(),
    )


def test_every_form_from_a_saved_result_with_no_display(tmp_path):
    cli("profile", CAPTURED / "ruff-check.json", "-o", "r.json", cwd=tmp_path)
    done = cli(
        "report",
        "r.json",
        "--plot",
        "waterfall",
        *(f"-or.{suffix}" for suffix in ("png", "svg", "html", "md", "csv")),
        cwd=tmp_path,
        env={"DISPLAY": ""},
    )
    assert done.returncode == 0 and (tmp_path / "r.png").read_bytes().startswith(b"\x89PNG")
    assert "best lossless format" in (tmp_path / "r.svg").read_text("utf-8")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"schema": 2, "tables": {}}', "newer than the schema 1"),
        ("[1]", "no schema number"),
        ('{"schema": 1, "kind": "x", "tables": {"t": [{"a": [1]}]}}', "damaged"),
        (
            '{"schema": 1, "kind": "x", "tables": {"t": [{"a": 1}]}, "views": [{"table": "t", "columns": ["b"]}]}',
            "damaged",
        ),
    ],
)
def test_a_result_that_cannot_be_shown(write, content, message):
    with pytest.raises(axibench.AxibenchError, match=message):
        axibench.report(write("r.json", content))


def test_a_result_with_only_the_fixed_columns(write):
    rows = [{"payload": "t.json", "format": "toon", "tokenizer": "o200k", "tokens": 46, "fidelity": "lossless"}]
    report = axibench.report(write("r.json", json.dumps({"schema": 1, "kind": "compare", "tables": {"formats": rows}})))
    assert "t.json,toon,o200k,46,lossless" in repr(report) and "<img" in report.to_html()


@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
def test_markup_stays_text_in_chromium(write, tmp_path):
    axibench.profile(write(MARKUP + ".json", json.dumps(ODD))).save(page := tmp_path / "report.html")
    quiet = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
    quiet += " --disable-component-update --disable-sync"
    flags = [
        *quiet.split(),
        *["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0),
        f"--user-data-dir={tmp_path / 'profile'}",
    ]
    dom = subprocess.run(
        ["chromium", *flags, "--dump-dom", page.as_uri()], capture_output=True, text=True, timeout=90, check=True
    ).stdout
    assert "<title>axibench profile</title>" in dom and "&lt;img src=x" in dom
    assert (
        dom.count("<img") == dom.count('src="data:image/svg+xml') == 3
        and "http" not in dom.replace("http-equiv", "")[:900]
    )
