"""axibench.check"""

import os
import re
from collections.abc import Iterator, Sequence
from functools import partial

from axibench import store
from axibench.analyses import check as analysis
from axibench.analyses.check import Budget
from axibench.analyses.masks import masked
from axibench.api import options, scenarios, sources
from axibench.api.report import Report
from axibench.execution import workers
from axibench.execution.probing import Prober, probing
from axibench.model.config import HELP, Config, Scenario, Snapshot
from axibench.model.errors import AxibenchError, UsageError
from axibench.model.payload import Payload, without_final_newline
from axibench.model.run import Run
from axibench.readers import payloads, snapshots
from axibench.tokenizers.base import Tokenizer

_FAILURE = re.compile(r"(?i)error|fail|fatal|not found|no such|unknown|invalid|missing|required|usage")


def check(
    config: scenarios.ConfigPath = None,
    *,
    update: bool = False,
    init: bool = False,
    command: sources.Command = None,
    tokenizers: options.Tokenizers = None,
    model: str | None = None,
    timeout: float | None = None,
) -> Report:
    """Measures each scenario against its limits and the snapshot. `Report.ok` says whether all held.

    `update` rewrites the snapshot. `init` writes a first configuration and snapshot for `command`.
    """
    if init != (command is not None):
        raise UsageError(
            "--init and a command go together", "Run `axibench check --init -- <command>`, then `axibench check`"
        )
    first: Run | None = None
    if init:
        from axibench.api.first_config import write_first

        config, first = write_first(config, sources.argv_of(command), options.one_tokenizer(tokenizers, model), timeout)
    found = scenarios.load(config)
    if found is None:
        raise UsageError(
            "there is no axibench.toml or [tool.axibench] here", "Write one with `axibench check --init -- <command>`"
        )
    tokenizer = options.one_tokenizer(tokenizers, model or found.tokenizer)
    snapshot = _snapshot(found, tokenizer, update or init)
    with probing(
        options.seconds(found.timeout if timeout is None else timeout), workers.cores() + 1, sweep=bool(found.help)
    ) as prober:
        runs = [first] if first else [_run(each, found, prober) for each in found.scenarios]
        budgets = [*_budgets(found.scenarios, runs, tokenizer), *_help_budget(found, prober, tokenizer)]
    about = {"config": os.path.basename(found.path)}
    if (update or init) and found.snapshot and any(budget.read for budget in budgets):
        snapshot = analysis.updated(budgets, snapshot, tokenizer)
        store.write(found.snapshot, snapshots.to_json(snapshot), [found.path])
        about["updated"] = os.path.basename(found.snapshot)
    return Report(analysis.check(budgets, snapshot, tokenizer, about), scenarios.inputs(found))


def _snapshot(config: Config, tokenizer: Tokenizer, updating: bool) -> Snapshot | None:
    if config.snapshot is None:
        return None
    snapshot = snapshots.read(config.snapshot) if os.path.exists(config.snapshot) else Snapshot(tokenizer.name, {})
    if snapshot.tokenizer != tokenizer.name and not updating:
        cause = f"the snapshot was made with the tokenizer {snapshot.tokenizer}, and this run uses {tokenizer.name}"
        raise AxibenchError(cause, f"Count with {snapshot.tokenizer}, or rewrite it with --update")
    return snapshot


def _run(scenario: Scenario, config: Config, prober: Prober) -> Run | None:
    """In order, one at a time: a scenario may depend on the one before it."""
    unwanted = scenario.kind == "mutation" and scenario.command and not scenario.allow_mutation
    return None if unwanted else scenarios.run(scenario, config, prober)


def _budgets(declared: Sequence[Scenario], runs: Sequence[Run | None], tokenizer: Tokenizer) -> Iterator[Budget]:
    """An agent is shown both streams, so what goes to standard error beside the payload counts too."""
    texts = [
        without_final_newline(masked(text, each.mask))
        for each, run in zip(declared, runs, strict=True)
        for text in ((run.printed, run.stderr if run.stdout.strip() else "") if run else ("", ""))
    ]
    counts = tokenizer.count_all(texts)
    for each, run, text, tokens, noise in zip(declared, runs, texts[::2], counts[::2], counts[1::2], strict=True):
        if run is None:
            reason = "a mutation runs only with allow_mutation = true"
            yield Budget(each.name, each.max_tokens, problem=reason, skipped=True)
        elif problem := _problem(each, run):
            yield Budget(each.name, each.max_tokens, each.tolerance, problem=problem)
        else:
            yield analysis.scenario_budget(each, tokens, noise, partial(_payload, each, text), tokenizer)


def _problem(scenario: Scenario, run: Run) -> str:
    if run.stopped:
        return run.stopped.message
    if run.exit_code < 0:
        return f"it was killed by signal {-run.exit_code}"
    if scenario.kind == "error" and scenario.exit_code is None:
        if scenario.command and run.exit_code == 0 and run.output.strip() and not _FAILURE.search(run.output):
            return "it exited 0, and printed no error; set exit_code = 0 if that is right"
    elif run.exit_code != (scenario.exit_code or 0):
        return f"it exited {run.exit_code}, not {scenario.exit_code or 0}"
    if not run.output.strip() and scenario.kind not in ("empty", "mutation"):
        return "it printed nothing"
    return "it printed nothing on standard output" if scenario.kind == "list" and not run.stdout.strip() else ""


def _payload(scenario: Scenario, text: str) -> Payload:
    try:
        return payloads.from_text(scenario.name, text, os.path.splitext(scenario.file)[1])._replace(text=text)
    except AxibenchError:  # whatever it is, it still has a size
        return Payload(scenario.name, None, text, "text")


def _help_budget(config: Config, prober: Prober, tokenizer: Tokenizer) -> Iterator[Budget]:
    if config.help is not None:
        from axibench.readers.surfaces.crawl import Crawl, Limits

        try:
            yield analysis.help_budget(
                Crawl(config.command, prober, Limits(), config.folder).surface(), config.help, tokenizer
            )
        except AxibenchError as error:
            yield Budget(HELP, config.help.max_tokens, problem=error.cause)
