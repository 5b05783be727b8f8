"""Refreshes what the README and docs take from the product: each console block's output, and the generated tables."""

import io
import os
import re
import shlex
from collections import defaultdict
from contextlib import chdir, redirect_stdout
from pathlib import Path
from unittest import mock

from pages import filled, markdown

import axibench
from axibench.analyses.audit import RULES
from axibench.cli import home, main, parser
from axibench.cli.command import COMMANDS
from axibench.reports.kinds.audit import WORDS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


class Terminal(io.StringIO):
    def isatty(self) -> bool:
        return True


def on_terminal(line: str) -> str:
    with chdir(ROOT), mock.patch.dict(os.environ, COLUMNS="100", NO_COLOR="1"), redirect_stdout(Terminal()) as shown:
        if main.run(shlex.split(line)[1:]):
            raise RuntimeError(f"{line}: {shown.getvalue()}")
    return shown.getvalue()


def help_pages() -> str:
    pages = {f"axibench {name}": parser.help_page(name, main.load(name)) for name in COMMANDS}
    return "\n\n".join(
        f"## {name}\n\n```text\n{page}\n```" for name, page in {"axibench": home.help_page(), **pages}.items()
    )


def rules() -> str:
    return markdown(
        [
            {
                "Principle": str(rule.principle),
                "Rule": f"`{rule.name}`",
                "To pass": WORDS[rule.name].fix.replace("<", "\\<"),
            }
            for rule in sorted(RULES, key=lambda rule: rule.principle)
        ]
    )


def tables() -> str:
    """Every table's columns, from runs that between them produce them all."""
    generated = ROOT / "datasets" / "generated"
    old, new = generated / "tasks-list.json", generated / "pods-list.json"
    reports = [
        axibench.count(old),
        axibench.compare(dataset="list", rows=[1, 3], repeats=2, tokenizers="o200k,cl100k"),
        axibench.compare(old, new, limit=1),
        axibench.profile(old, show_tokens=True),
        axibench.profile(old, new),
        axibench.session(calls=True),
        axibench.disclosure(),
        axibench.report(ROOT / "results" / "study.json"),
    ]
    found: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    for report in reports:
        for name, columns in report.to_dict()["columns"].items():
            found[report.kind, name] |= columns
    return markdown(
        [{"Kind": kind, "Table": f"`{name}`", "Columns": ", ".join(columns)} for (kind, name), columns in found.items()]
    )


def refreshed(page: str) -> str:
    page = re.sub(r"(?s)(```console\n\$ ([^\n]*)\n).*?```", lambda block: f"{block[1]}{on_terminal(block[2])}```", page)
    for name, content in {"pages": help_pages, "rules": rules, "tables": tables}.items():
        if f"<!-- {name} -->" in page:
            page = filled(page, name, content())
    return page


if __name__ == "__main__":
    for path in PAGES:
        path.write_text(refreshed(path.read_text("utf-8")), "utf-8", newline="\n")
