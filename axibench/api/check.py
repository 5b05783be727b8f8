"""axibench.check"""

import os

from axibench import store
from axibench.analyses.check import verdicts
from axibench.analyses.check.budget import Budget
from axibench.analyses.check.matching import matched
from axibench.api import options, scenarios, sources
from axibench.api.measuring import budgets_of
from axibench.api.report import Report
from axibench.execution import workers
from axibench.execution.probing import Prober, probing
from axibench.model.config import HELP, Config, HelpBudget, Scenario, ScenarioKind, Snapshot
from axibench.model.errors import AxibenchError, UsageError
from axibench.model.findings.check import NotRun
from axibench.model.run import Run
from axibench.model.secrets import known_secrets
from axibench.readers import snapshots
from axibench.reports.kinds.check import Setting, present
from axibench.tokenizers.base import Tokenizer, provenance


def check(
    config: scenarios.ConfigPath = None,
    *,
    update: bool = False,
    init: bool = False,
    command: sources.Command = None,
    mcp: bool = False,
    tokenizers: options.Tokenizers = None,
    model: str | None = None,
    timeout: float | None = None,
) -> Report:
    """Measures each scenario and MCP server against its limits and the snapshot. `Report.ok` says whether all held.

    Args:
        config: The configuration file, or its folder. By default, the one in the current folder.
        update: Rewrite the snapshot with today's sizes and fields.
        init: Write a first configuration and snapshot for `command`.
        command: The command that `init` starts from, as a string or a list of words.
        mcp: Whether that command is a stdio MCP server, whose definitions `init` then holds.
        tokenizers: The one tokenizer to count with, in place of the configuration's.
        model: A model whose tokenizer to count with.
        timeout: The seconds that each command may take, in place of the configuration's.
    """
    if init != (command is not None):
        raise UsageError(
            "--init and a command go together", "Run `axibench check --init -- <command>`, then `axibench check`"
        )
    if mcp and mcp is not init:
        raise UsageError("here, --mcp goes with --init and a command", "Name any other server in a [[server]] table")
    first: Run | None = None
    first_server: Budget | None = None
    if mcp:
        from axibench.api.first_config import write_first_server

        counter = options.one_tokenizer(tokenizers, model)
        config, first_server = write_first_server(config, sources.argv_of(command), counter, timeout)
    elif init:
        from axibench.api.first_config import write_first

        config, first = write_first(config, sources.argv_of(command), options.one_tokenizer(tokenizers, model), timeout)
    found = scenarios.load(config)
    if found is None:
        raise UsageError(
            "there is no axibench.toml or [tool.axibench] here", "Write one with `axibench check --init -- <command>`"
        )
    tokenizer = options.one_tokenizer(tokenizers, model or found.tokenizer)
    secrets = known_secrets([found.command, *(each.command for each in found.scenarios)], os.environ)
    snapshot = _snapshot(found, tokenizer, update or init)
    if snapshot:
        snapshot = matched(snapshot, found.scenarios, found.servers, secrets)
    seconds = options.seconds(found.timeout if timeout is None else timeout)
    with probing(seconds, workers.cores() + 1, sweep=bool(found.help)) as prober:
        runs = [first] if first else [_run(each, found, prober) for each in found.scenarios]
        budgets = budgets_of(found.scenarios, runs, tokenizer, secrets)
        if found.help is not None:
            budgets.append(_help_budget(found, found.help, prober, tokenizer))
    if first_server:
        budgets.append(first_server)
    elif found.servers:
        from axibench.api.server_budgets import Conditions, budgets_of_server

        conditions = Conditions(found.folder, seconds, tokenizer, snapshot.readings if snapshot else (), update)
        for server in found.servers:
            budgets += budgets_of_server(server, conditions)
    updated = None
    if (update or init) and found.snapshot and any(budget.measured for budget in budgets):
        snapshot = verdicts.updated(budgets, snapshot, tokenizer.name)
        protected = [each for each in scenarios.inputs(found) if each != found.snapshot]
        store.write(found.snapshot, snapshots.to_json(snapshot), protected)
        updated = os.path.basename(found.snapshot)
    findings = verdicts.judge(budgets, snapshot)
    setting = Setting(os.path.basename(found.path), tokenizer.label, updated, is_first=init)
    return Report(present(findings, setting, {"tokenizers": provenance([tokenizer])}, secrets), scenarios.inputs(found))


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
    unwanted = scenario.kind is ScenarioKind.MUTATION and scenario.command and not scenario.allow_mutation
    return None if unwanted else scenarios.run(scenario, config, prober)


def _help_budget(config: Config, limits: HelpBudget, prober: Prober, tokenizer: Tokenizer) -> Budget:
    from axibench.analyses.check.pages import help_budget
    from axibench.readers.surfaces.crawl import Crawl, Limits

    try:
        surface = Crawl(config.command, prober, Limits(), config.folder).surface()
    except AxibenchError as error:
        return Budget(HELP, limits.max_tokens, limits.tolerance, problems=(NotRun(error.cause),))
    return help_budget(surface, limits, tokenizer)
