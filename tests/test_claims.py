import json
import re
import shutil
import tomllib

import pytest

import axibench
from axibench import claims
from axibench.claims import captured
from axibench.claims.captured import Shape, shape_of
from axibench.claims.conclusions import CONCLUSIONS, Outcome, cheaper
from axibench.claims.evidence import gather
from axibench.claims.page import POST, TITLE
from axibench.claims.replication import FIGURES
from axibench.claims.runs import Runs
from axibench.claims.verdicts import Score, Verdict, judge, replicate, score
from axibench.tokenizers import claude
from tests.support import CAPTURED, ROOT, cli, needs_claude

RESULTS = ROOT / "results"


@pytest.fixture(scope="module")
def study():
    return claims.study()


@needs_claude
def test_the_committed_study_is_not_stale(tmp_path):
    assert cli("study", "-o", tmp_path / "out").returncode == 0
    fresh, committed = (json.loads((folder / "study.json").read_text()) for folder in (tmp_path / "out", RESULTS))
    assert fresh["tables"] == committed["tables"], "run `axibench study -o results/`"
    page = (tmp_path / "out" / "README.md").read_text("utf-8")
    assert page == (RESULTS / "README.md").read_text("utf-8") and POST in " ".join(page.split())
    pictures = re.findall(r"\]\((\w+\.png)\)", page)
    assert {path.name for path in (tmp_path / "out").glob("*.png")} == set(pictures)
    assert all((RESULTS / name).is_file() for name in pictures)


def test_without_ctok_it_says_what_is_missing(monkeypatch, tmp_path):
    monkeypatch.setattr("axibench.tokenizers.claude.available", lambda: False)
    report = claims.study()
    assert {row["claude"] for row in report.tables["claims"]} == {None} and "3.12" in report.findings["not_measured"]
    assert [row["verdict"] for row in report.tables["claims"] if "Claude" in row["claim"]] == ["not tested"]
    report.save(tmp_path)
    assert "o200k alone" in (tmp_path / "README.md").read_text("utf-8")


def _tables_inside():
    rows = axibench.generate("list", rows=15)["tasks"]
    return {"id": 1, "open": rows, "closed": rows}


def _long_signatures():
    surface = axibench.generate("surface", resources=3, verbs=5)
    for command in surface["commands"]:
        command["args"] = [f"<argument-{number}>" for number in range(20)]
    return surface


# The start of each statement -> an input on which it is false: a captured file's name, or a value.
REFUTED_BY = {
    "On a table": [{"a": 1}],
    "Where there is no table": _tables_inside(),
    "The order of formats": "npm-error.json",
    "Slicing": axibench.generate("surface", resources=2, verbs=2),
    "A fold": _long_signatures(),
    "Quotes": "kubectl-deployment.yaml",
    "TOON saves about 40%": "ruff-check.json",
    "Does a change of format": "pip-show.txt",
    "Is o200k's cheapest": "npm-error.json",
    "Is TOON cheaper than the plain text": "grep-n.txt",
    "Is TOON cheaper than YAML": "npm-ls.json",
}
# Those that the captured files refute could have held.
UPHELD_BY = {
    "TOON saves about 40%": axibench.generate("list", rows=100),
    "Does a change of format": "lscpu-caches.json",
    "Is TOON cheaper than YAML": _tables_inside(),
}


def verdict_on(conclusion, inputs, tmp_path):
    (given,) = (value for start, value in inputs.items() if conclusion.statement.startswith(start))
    if conclusion.is_about_claude and not claude.available():
        pytest.skip("needs the Claude tokenizers")
    outputs, surfaces = tmp_path / "outputs", tmp_path / "surfaces"
    outputs.mkdir()
    surfaces.mkdir()
    if isinstance(given, str):
        shutil.copy(CAPTURED / given, outputs)
    else:
        ((surfaces if "commands" in given else outputs) / "given.json").write_text(json.dumps(given))
    evidence = gather(outputs, surfaces, ["o200k", "claude"] if conclusion.is_about_claude else ["o200k"])
    return judge(conclusion, score(conclusion, evidence)).verdict


@pytest.mark.parametrize("conclusion", CONCLUSIONS, ids=lambda each: each.statement)
def test_every_verdict_can_fail(conclusion, tmp_path):
    assert verdict_on(conclusion, REFUTED_BY, tmp_path) is Verdict.FAILS


@pytest.mark.parametrize(
    "conclusion",
    [each for each in CONCLUSIONS if each.statement.startswith(tuple(UPHELD_BY))],
    ids=lambda each: each.statement,
)
def test_what_fails_here_could_have_held(conclusion, tmp_path):
    assert verdict_on(conclusion, UPHELD_BY, tmp_path) is Verdict.HOLDS


def test_every_replicated_figure_can_differ():
    unlike = [Runs("o200k", extra_words=6), Runs(len), Runs(str.splitlines), Runs(lambda text: 1 + text.count("{"))]
    for figure in FIGURES:
        assert Verdict.FAILS in (replicate(figure, {"o200k": runs}).verdict for runs in unlike), figure.name


@pytest.mark.parametrize(
    ("support", "verdict", "condition"),
    [
        ("++++", "holds", ""),
        ("----", "does not hold", ""),
        ("+-+-", "holds with conditions", "only on o200k"),
        ("++--", "holds with conditions", "only for table"),
        ("++-+", "holds with conditions", "only for table; for error on claude"),
        ("", "not tested", ""),
    ],
)
def test_a_verdict_follows_from_its_scores(support, verdict, condition):
    places = [(shape, tokenizer) for shape in ("table", "error") for tokenizer in ("o200k", "claude")]
    scores = [Score("", *place, 1, 0, 1, sign == "+") for place, sign in zip(places, support, strict=False)]
    judged = judge(CONCLUSIONS[0], scores)
    assert (judged.verdict, judged.condition) == (verdict, condition)


def test_close_counts_tie():
    assert [cheaper(tokens, 1000) for tokens in (980, 995, 1005, 1020)] == [
        Outcome.WIN,
        Outcome.TIE,
        Outcome.TIE,
        Outcome.LOSS,
    ]


@pytest.mark.parametrize(
    ("value", "shape"),
    [
        ({"rows": [{"a": 1}, {"a": None}]}, Shape.TABLE),
        ([{"a": 1}, {"b": 1}], Shape.NESTED),
        ([{"a": [1]}], Shape.NESTED),
        ({"name": "x", "size": 1}, Shape.OBJECT),
        ({"error": "no"}, Shape.ERROR),
    ],
)
def test_shapes(value, shape):
    assert shape_of(value) is shape


def test_o200k_never_judges_its_likeness_to_itself(study):
    assert "o200k" not in {row["tokenizer"] for row in study.tables["outcomes"] if "Claude" in row["claim"]}


def test_whose_statement_each_is(study):
    assert {row["topic"] for row in study.tables["claims"] if "40%" in row["claim"]} == {"AXI"}
    assert {row["topic"] for row in study.tables["questions"]} == {"Our question"}
    assert not [row for row in study.tables["claims"] if "hint" in row["claim"] or row["published"] is not None]


def test_the_replication_depends_on_the_wording(study):
    as_made, *_, longest = study.tables["wording"]
    assert as_made["matches"] == sum(row["verdict"] == "holds" for row in study.tables["replication"])
    assert longest["matches"] < as_made["matches"]


def test_the_evidence_bears_out_the_advice(study):
    """The advice is typed and its figures are computed, so other files could set the two at odds."""
    verdicts = {row["claim"]: row["verdict"] for row in [*study.tables["claims"], *study.tables["questions"]]}
    assert verdicts["Does a change of format save more than cutting fields?"] == "does not hold"
    assert verdicts["On a table, TOON is cheaper than compact JSON"] == "holds"
    assert verdicts["Slicing a surface has no losing case"] != "holds"
    assert verdicts["Is o200k's cheapest lossless format also Claude's?"] != "holds"
    counts = {(row["output"], row["tokenizer"], row["format"]): row["tokens"] for row in study.tables["outputs"]}
    for row in study.tables["outputs"]:
        if row["format"] == "toon" and row["shape"] != Shape.TABLE:
            assert row["tokens"] > 0.85 * counts[row["output"], row["tokenizer"], "json"]


def test_the_wheel_ships_what_the_study_reads():
    build = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["hatch"]["build"]
    for name in ("captured", "surfaces"):
        target = build["targets"]["wheel"]["force-include"][f"datasets/{name}"]
        assert (ROOT / target).parent == captured._PLACES[0]


def test_every_captured_file_has_its_origin():
    origins = (ROOT / "datasets" / "README.md").read_text("utf-8")
    assert not [path.name for path in captured.files_in(CAPTURED) if f"`{path.name}`" not in origins]


@pytest.mark.parametrize("name", ["README.md", "study.json", "rows.png", "shapes.png"])
def test_it_leaves_other_peoples_files(name, study, write, tmp_path):
    mine = write(name, "# My tool\n")
    with pytest.raises(axibench.UsageError, match="did not write it"):
        study.save(tmp_path)
    assert mine.read_text() == "# My tool\n" and list(tmp_path.iterdir()) == [mine]


def test_an_earlier_page_owns_only_the_pictures_that_it_shows(study, write, tmp_path):
    write("README.md", f"{TITLE}\n\n![Collections](rows.png)\n")
    earlier, mine = write("rows.png", "earlier"), write("shapes.png", "mine")
    with pytest.raises(axibench.UsageError, match=r"shapes\.png"):
        study.save(tmp_path)
    mine.unlink()
    study.save(tmp_path)
    assert earlier.read_bytes().startswith(b"\x89PNG")
