"""compare against the baseline script, on its seven formats, with the counts checked equal."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.inputs import SEED, dataset
from benchmarks.timing import AXIBENCH, SHARED, memory, output, python, race, took

BASELINE = SHARED / "baseline" / "plain_compare.py"
FORMATS = "json,json-pretty,toon,yaml,toml,csv,markdown"
API = f"import axibench, sys; axibench.compare(sys.argv[1], formats='{FORMATS}')"
CASES = [
    ("15 rows", "list", 15, {}, 11),
    ("1,000 rows", "list", 1000, {}, 7),
    ("10,000 rows", "list", 10_000, {}, 11),
    ("100,000 rows", "list", 100_000, {}, 5),
    ("1,000 rows of pods, with hashes", "list", 1000, {"domain": "pods"}, 3),
    ("10,000 rows of pods, with hashes", "list", 10_000, {"domain": "pods"}, 3),
    ("10,000 rows of CI runs", "list", 10_000, {"domain": "runs"}, 3),
    ("10,000 rows in Japanese", "list", 10_000, {"language": "ja"}, 3),
    ("15 nested rows", "nested", 15, {"domain": "runs"}, 5),
    ("1,000 nested rows", "nested", 1000, {"domain": "runs"}, 3),
    ("10,000 nested rows", "nested", 10_000, {"domain": "pods"}, 1),
]
# Both loops read the same 1,000 files, after one call that loads what they need. The baseline is run as it stands.
LOOP = """
import contextlib, glob, io, sys, time
first, *files = sorted(glob.glob(sys.argv[1] + '/*.json'))
{prepare}
with contextlib.redirect_stdout(io.StringIO()):
    call(first)
    started = time.perf_counter()
    for path in files:
        call(path)
print(time.perf_counter() - started)
"""
OURS = f"import axibench\ndef call(path): axibench.compare(path, formats='{FORMATS}')"
THEIRS = f"""
code = compile(open({str(BASELINE)!r}).read(), 'baseline', 'exec')
def call(path): sys.argv[1] = path; exec(code, {{}})
"""


def row(case: str, theirs: float, cli: float | None, api: float | None, peak: str = "") -> dict[str, str]:
    ours = {name: f"{took(time)}, {theirs / time:.1f}×" if time else "" for name, time in (("CLI", cli), ("API", api))}
    return {"Input": case, "Baseline": took(theirs), **ours, "Peak MB, ours : baseline": peak}


def rows(folder: Path) -> Iterator[dict[str, str]]:
    for case, name, size, options, runs in CASES:
        path = dataset(folder, name, size, **options)
        theirs, ours = [sys.executable, BASELINE, path], [AXIBENCH, "compare", path, "--formats", FORMATS]
        expected = {form: int(tokens) for form, tokens in map(str.split, output(theirs).splitlines())}
        found = {each["format"]: each["tokens"] for each in json.loads(output([*ours, "--json"]))["tables"]["formats"]}
        # In a nested cell the baseline writes Python's repr, where axibench writes JSON.
        if any(found[form] != expected[form] for form in list(expected)[: 5 if name == "nested" else 7]):
            raise RuntimeError(f"{case}: the counts differ: {found} against {expected}")
        peak = f"{memory(ours)[0]} : {memory(theirs)[0]}" if size >= 100_000 else ""
        yield row(case, *race([theirs, ours, python(API, path)], runs), peak)
    small = [sys.executable, BASELINE, dataset(folder, "list", 15)]
    yield row("The standard suite, against the baseline on 15 rows", *race([small, [AXIBENCH, "compare"]], 7), None)
    yield row("`--version`, against a bare interpreter", *race([python("pass"), [AXIBENCH, "--version"]], 101), None)
    yield _loop(folder / "loop")


def _loop(folder: Path) -> dict[str, str]:
    import axibench

    folder.mkdir()
    for number in range(1001):
        domain = ("tasks", "pods", "runs", "packages")[number % 4]
        (folder / f"{number}.json").write_text(json.dumps(axibench.generate("list", seed=SEED + number, domain=domain)))
    theirs, ours = (float(output(python(LOOP.format(prepare=code), folder))) for code in (THEIRS, OURS))
    return row("1,000 calls of 15 rows in one process", theirs, None, ours)
