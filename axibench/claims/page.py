"""The study as a page to read: results/README.md."""

import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence

from axibench import tokenizers
from axibench.claims.captured import Shape
from axibench.claims.conclusions import TIE, Source
from axibench.claims.findings import Finding
from axibench.claims.measuring import Measured, Tested
from axibench.claims.runs import SEEDS
from axibench.claims.verdicts import Judged, Verdict
from axibench.model.columns import ColumnType
from axibench.model.result import Result, View, table_of
from axibench.reports.grid import Grid, grids
from axibench.reports.markdown import grid_table

POST = "The best rule in AXI is not the one it leads with"
TITLE = "# The study, measured again"  # every release begins the page with it, and so knows the page as its own
ROWS_PICTURE = "rows.png"
_LINE = 120  # characters
_ANSWERS = {Verdict.HOLDS: "yes", Verdict.CONDITIONAL: "it depends", Verdict.FAILS: "no"}


def render(measured: Measured, findings: Sequence[Finding]) -> str:
    blocks = [
        TITLE,
        *_opening(measured),
        *_findings(findings),
        *_method(measured),
        "## The post's conclusions",
        _paragraph(f"{tally(measured.of(Source.POST))}. The headings put them in our words."),
        *_statements(measured.of(Source.POST)),
        *_HINTS,
        "## AXI's own figure",
        "AXI's first principle says that TOON saves about 40% of tokens. That figure is AXI's, and not the post's.",
        *_statements(measured.of(Source.AXI)),
        "## Our own questions",
        "Neither the post nor AXI is the source of these.",
        *_statements(measured.of(Source.OURS)),
        *_replication(measured),
        *_NOT_MEASURED,
    ]
    return "\n\n".join(blocks) + "\n"


def tally(tested: Sequence[Tested]) -> str:
    verdicts = Counter(each.judged.verdict for each in tested)
    counts = "; ".join(f"{verdict}: {verdicts[verdict]}" for verdict in Verdict if verdicts[verdict])
    return f"We tried {len(tested)} of the post's conclusions on real output ({counts})"


def _paragraph(text: str) -> str:
    return textwrap.fill(" ".join(text.split()), _LINE, break_long_words=False, break_on_hyphens=False)


def _table(headings: list[str], rows: list[list[str]]) -> str:
    return grid_table(Grid("", "", headings, [ColumnType.TEXT for _ in headings], rows, len(rows)))


def _opening(measured: Measured) -> Iterator[str]:
    evidence = measured.evidence[tokenizers.DEFAULT]
    yield _paragraph(f"""An AI agent pays for all that a command-line tool prints, in *tokens*: the pieces into which a
        model's *tokenizer* cuts text. What should the tool's maintainer change? This page measures
        {len(evidence.outputs)} real outputs and the commands of {len(evidence.surfaces)} real tools. It then tests the
        conclusions of the blog post “{POST}” on them.""")
    yield _paragraph("""[AXI](https://github.com/kunchenguid/axi), the Agent eXperience Interface, is a set of ten
        principles for tools that agents call. The first is to print [TOON](https://github.com/toon-format/toon), a
        text format for JSON's data that names a list's fields once and then gives each row one line.""")
    yield _paragraph("""*Compact JSON* is JSON without whitespace. A format is *lossless* if the same data can be read
        back from it. A *resource* is a top-level command with any commands under it, such as `kubectl config`. Counts
        are by o200k, an OpenAI tokenizer, unless they name Claude's.""")


def _findings(findings: Sequence[Finding]) -> Iterator[str]:
    yield "## Findings"
    for number, finding in enumerate(findings, start=1):
        yield f"### {number}. {finding.advice}"
        yield _paragraph(f"{finding.gist} {finding.more}")
        yield f"![{finding.advice}]({finding.picture})"


def _method(measured: Measured) -> Iterator[str]:
    evidence = measured.evidence[tokenizers.DEFAULT]
    yield "## How the statements are tested"
    yield _paragraph("""The outputs are in `datasets/captured`, and `datasets/README.md` gives the command behind each.
        Text in columns or labelled lines is read as a table of its cells. Free text is left out, and so is a second
        copy of one list. A *flat table* has the same fields in each row, with no list or object in any of them.""")
    yield _table(
        ["shape", "outputs", "files"],
        [
            [shape, str(len(outputs)), ", ".join(each.name for each in outputs)]
            for shape in Shape
            if (outputs := evidence.shaped(shape))
        ],
    )
    yield _paragraph(f"""A *surface* is all the commands of a tool, and a *slice* is those of one resource. A *round
        trip* is one more call by the agent. The surfaces, in `datasets/surfaces`, are those of
        {", ".join(each.name for each in evidence.surfaces)}.""")
    yield _paragraph("""These are small outputs of tools that were at hand, and several come from one tool. They are no
        random sample, so they can show that a statement has exceptions, but not how common those are.""")
    if "claude" in measured.evidence:
        yield _paragraph("""The post counted with o200k, and our o200k counts are exact. `claude` is the tokenizer of
            current Claude models, and `claude-legacy` that of models up to 4.6. Both are reconstructions.""")
    else:
        yield "The Claude tokenizers need Python 3.12, so this run has o200k alone, and no finding about Claude."
    yield _paragraph(f"""Each case is a win, a tie or a loss for the statement. Two counts within {TIE:.0%} of each
        other tie. A shape and a tokenizer support the statement if it wins more than half of their cases.
        It *holds* if all of them support it, *holds with conditions* if some do, and *does not hold* if none does.
        These rules are ours.
        The tables give wins – ties – losses, with a tick where they support the statement.""")


def _statements(tested: Sequence[Tested]) -> Iterator[str]:
    for each in tested:
        verdict: str = each.judged.verdict
        if each.conclusion.source is Source.OURS:
            verdict = _ANSWERS.get(each.judged.verdict, verdict)
        yield f"### {each.conclusion.statement}"
        yield _paragraph(f"**{verdict.capitalize()}.** {each.conclusion.test}")
        by_shape: dict[str, list[str]] = {}
        for score in each.scores:
            tick = " ✓" if score.supports else ""
            by_shape.setdefault(score.shape, []).append(f"{score.wins} – {score.ties} – {score.losses}{tick}")
        if by_shape:
            names = dict.fromkeys(score.tokenizer for score in each.scores)
            yield _table(["cases", *names], [[shape, *cells] for shape, cells in by_shape.items()])


_HINTS = (
    "### Next-step hints should be pruned to those that would succeed",
    _paragraph("""**No verdict.** A *hint* is a line of output that suggests the next command. The post proposes this,
        and does not measure it. In a simulation a pruned hint cannot fail, by construction, so that would be no test.
        It takes a real agent: `axibench trial --dataset tracker` runs one on a task tracker,
        with hints that are pruned and hints that are not."""),
)
_NOT_MEASURED = (
    "## Not measured here",
    _paragraph("""Tokens are not the whole cost. `axibench session` reads an agent's logs for the price of a round trip
        and for tool output's share of the bill. `axibench quiz` asks whether a model still answers correctly from a
        cheaper format, and `axibench trial` whether an agent still finishes its tasks."""),
    "`axibench study -o results/` writes this page, its pictures and `study.json`, which holds the tables.",
)


def _replication(measured: Measured) -> Iterator[str]:
    yield "## Replication on look-alike data"
    yield _paragraph("""Our generators were shaped to the post's data: a list of tasks with four fields, one task with
        a prose body, an error, a session of 40 calls, and a surface like tmux's. So a match below shows that we count
        as the post did, and that the imitation is close. It is no evidence for a conclusion. To show how much rests on
        the imitation, we add a few common words to each task's title and each command's summary, and count again.""")
    yield _table(
        ["words added", "figures that match"],
        [[str(each.extra_words), f"{each.matches} of {each.figures}"] for each in measured.wordings],
    )
    yield f"![Tokens saved against compact JSON on the generated list, by format and number of rows]({ROWS_PICTURE})"
    yield _paragraph(f"""“Published” is the post's figure, and the tolerance is ours: a tenth for a count, a third for a
        fold, whose layout is our own, and a few points for a percentage. Only o200k is judged. Single
        objects and lists of up to 15 rows are means over {SEEDS} seeds.
        “TOON against” is negative where TOON is cheaper.""")
    columns = ("claim", "unit", "published", "tolerance", "o200k", "claude", "claude_legacy", "verdict")
    for topic in dict.fromkeys(row.topic for row in measured.replicated):
        table = table_of(Judged, [row for row in measured.replicated if row.topic == topic])
        for row in table.rows:
            row["verdict"] = "matches" if row["verdict"] == Verdict.HOLDS else "differs"
        (grid,) = grids(Result("study", {}, {topic: table}, {}, [View(topic, columns)], {}), every_row=True)
        yield f"### {topic}"
        yield grid_table(grid._replace(headings=["figure", *columns[1:-1], "result"]))
