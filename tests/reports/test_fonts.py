"""Plots with and without the Japanese font, each in a new process, since matplotlib's settings are global."""

import subprocess
import sys

import pytest

PLOT = """
import sys
import matplotlib
from matplotlib.font_manager import fontManager
from matplotlib.text import Text
import axibench

def settings():
    return dict(dict.items(matplotlib.rcParams)), list(fontManager.ttflist), matplotlib.get_backend(auto_select=False)

if sys.argv[1] == "without":
    sys.modules["matplotlib_fontja"] = None
before = settings()
report = axibench.profile([{"名前": "ログイン画面を修正", "id": number} for number in range(9)])
report.save("plot.png")
report.save("plot.svg")
labels = [text.get_text() for text in report.plot().findobj(Text)]
assert settings() == before and "matplotlib.pyplot" not in sys.modules
sys.stdout.buffer.write(" ".join(labels).encode())
"""


@pytest.mark.parametrize(("font", "label"), [("with", "名前"), ("without", r"\u540d\u524d")])
def test_a_plot_shows_or_spells_out_japanese_and_changes_no_setting(font, label, tmp_path):
    done = subprocess.run(
        [sys.executable, "-W", "error::UserWarning", "-c", PLOT, font], cwd=tmp_path, capture_output=True
    )
    assert (done.returncode, done.stderr) == (0, b"")
    assert label in done.stdout.decode()
