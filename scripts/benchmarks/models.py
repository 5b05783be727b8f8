"""quiz and trial, against the time that a slow model alone would take."""

import json
from collections.abc import Iterator
from math import ceil
from pathlib import Path
from tempfile import mkdtemp
from typing import NamedTuple

from benchmarks.inputs import dataset
from benchmarks.slow_model import ANSWER, LATENCY, serving
from benchmarks.timing import AXIBENCH, Argv, once, python, took

_TASK = f'[[task]]\nname = "task-{{}}"\nprompt = "Print a number"\nexpect = "{ANSWER}"\n'
_CONDITIONS = '[[condition]]\nname = "old"\n[[condition]]\nname = "new"\n'


class Job(NamedTuple):
    title: str
    command: str
    source: Path
    options: dict[str, str | int]
    runs: int
    requests_a_run: int


def quiz(folder: Path, questions: int, concurrency: int) -> Job:
    runs = 2 * questions
    options: dict[str, str | int] = {"formats": "json,csv", "questions": questions, "concurrency": concurrency}
    return Job(f"{questions:,} questions in two formats", "quiz", dataset(folder, "list", 400), options, runs, 1)


def trial(folder: Path, tasks: int, concurrency: int) -> Job:
    path = Path(mkdtemp(dir=folder)) / "trial.toml"
    path.write_text(_CONDITIONS + "".join(map(_TASK.format, range(tasks))))
    options: dict[str, str | int] = {"repeats": 1, "concurrency": concurrency}
    return Job(f"{tasks} tasks under two conditions", "trial", path, options, 2 * tasks, 2)


def _through_the_cli(job: Job, options: dict[str, str | int]) -> Argv:
    return [AXIBENCH, job.command, job.source, *(f"--{name.replace('_', '-')}={to}" for name, to in options.items())]


def _through_the_api(job: Job, options: dict[str, str | int]) -> Argv:
    return python(f"import axibench; axibench.{job.command}({str(job.source)!r}, **{options!r})")


def _row(job: Job, folder: Path, url: str) -> dict[str, str]:
    concurrency = int(job.options["concurrency"])
    ideal = ceil(job.runs / concurrency) * job.requests_a_run * LATENCY
    row = {"Job": f"`{job.command}`, {job.title}", "At once": str(concurrency), "The model alone": took(ideal)}
    for column, argv in (("CLI", _through_the_cli), ("API", _through_the_api)):
        runs = Path(mkdtemp(dir=folder)) / "runs.jsonl"
        model: dict[str, str | int] = {"model": "slow", "base_url": url, "prices": "0.01,0.01,0.01,0.01"}
        seconds = once(argv(job, job.options | model | {"runs": str(runs)}))
        done = sum(not json.loads(line).get("error") for line in runs.read_bytes().splitlines())
        if done != job.runs:
            raise RuntimeError(f"{job.title}: {done} of {job.runs} runs were done")
        row[column] = f"{took(seconds)}, {seconds / ideal:.2f}×"
    return row


def rows(folder: Path) -> Iterator[dict[str, str]]:
    jobs = [quiz(folder, 10, 8), quiz(folder, 100, 8), quiz(folder, 1000, 32)]
    jobs += [trial(folder, 2, 4), trial(folder, 5, 4), trial(folder, 50, 8)]
    with serving() as url:
        yield from (_row(job, folder, url) for job in jobs)
