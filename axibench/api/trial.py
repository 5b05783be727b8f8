"""axibench.trial"""

import os
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from axibench.analyses.cost import Prices
from axibench.analyses.prices import Terms, prices_for
from axibench.api import options, trial_template
from axibench.api.report import Report
from axibench.api.runs import Runs, default_path, dollars
from axibench.api.trial_order import Slot, slots_of
from axibench.api.trial_report import check_baseline, report_runs, report_saved
from axibench.api.trial_sitting import Sitting, runs_of
from axibench.api.trial_transcripts import Transcripts, folder_beside
from axibench.execution import mcp, supervised
from axibench.execution.agents.choice import open_agent
from axibench.execution.endpoints import Target, choose
from axibench.experiments import FOLDERS
from axibench.model.chat import Provider
from axibench.model.errors import AxibenchError, UsageError
from axibench.model.result import Result
from axibench.model.runs import Ending, Limits, RunSummary
from axibench.model.session import Usage
from axibench.model.trial import Agent, AgentKind, Plan
from axibench.readers.trial_config import NAME, read_plan
from axibench.readers.trial_keys import MOST_REPEATS
from axibench.reports.kinds.trial_sitting import (
    ConditionPlan,
    Setting,
    cautions,
    closing,
    explaining,
    opening,
    present_plan,
)

BUDGET = 10.0  # dollars: about 200 runs at the $0.05 that AXI published for a CLI
CONCURRENCY = 4
_MOST_CONCURRENCY = 64  # each is an agent with processes of its own
_RETRIES = 2  # of a run that crashed
_PROTOCOLS = {AgentKind.CLAUDE_CODE: Provider.ANTHROPIC, AgentKind.CODEX: Provider.OPENAI}  # whatever the model


class _Terms(NamedTuple):
    """What the missing runs are carried out under."""

    limits: Limits
    own_prices: Prices | None
    progress: Callable[[int, int], None] | None


def trial(
    config: str | os.PathLike[str] | None = None,
    *,
    dataset: str | None = None,
    init: bool = False,
    model: str | None = None,
    provider: str | None = None,
    base_url: str | None = None,
    key_env: str | None = None,
    dry_run: bool = False,
    budget: float = BUDGET,
    prices: options.PriceList = None,
    runs: str | os.PathLike[str] | None = None,
    repeats: int | None = None,
    baseline: str | None = None,
    concurrency: int = CONCURRENCY,
    seed: int = 0,
    unconfined: bool = False,
    progress: Callable[[int, int], None] | None = None,
) -> Report:
    """Whether an agent finishes the same tasks more often, or for less, with one interface than with another.

    Args:
        config: The configuration, or its folder. The default is trial.toml, unless `runs` is given.
        dataset: A ready experiment in place of a configuration: `tracker`.
        init: Run nothing, and copy the ready experiment to the folder `config`, or else to this one.
        model: The model, in place of the configuration's.
        provider: The protocol, `openai` or `anthropic`. The default follows from the model's name.
        base_url: A compatible server, in place of the provider.
        key_env: The environment variable that holds that server's key.
        dry_run: Run nothing, and give the runs that are missing and the most that they could cost.
        budget: The most dollars to spend in this call.
        prices: Dollars per million tokens, in place of the model's.
        runs: The file that keeps each run, so that it is done once. The default is in a private folder. With no
            `config` and no `dataset`, the runs in it are analysed and nothing is run.
        repeats: The runs of each task under each condition, in place of the configuration's.
        baseline: The condition that differences are against. The default is the configuration's, else its first.
        concurrency: The runs in flight at once.
        seed: The seed of the order.
        unconfined: Let the agent's commands do all that you can. A trial needs it where nothing can confine them.
        progress: Called with the runs done and the runs in all.
    """
    named = None if config is None else os.path.expanduser(config)
    runs_path = None if runs is None else os.path.expanduser(runs)
    if init:
        return Report(trial_template.copy_out(dataset or trial_template.TEMPLATE, named or os.curdir))
    if named is None and dataset is None and runs_path is not None:
        if model or base_url or repeats is not None or dry_run:
            fix = f"Name one to run, as in: axibench trial {NAME} --runs FILE"
            raise UsageError("with --runs and no configuration, saved runs are only analysed", fix)
        return Report(report_saved(runs_path, baseline), [runs_path], **options.stated(baseline=baseline))

    path = _configuration(named, dataset)
    plan = read_plan(path)
    agent = plan.agent._replace(model=model or plan.agent.model, provider=provider, base_url=base_url, key_env=key_env)
    plan = plan._replace(
        agent=agent,
        repeats=plan.repeats if repeats is None else options.whole("repeats", repeats, 1, MOST_REPEATS),
        baseline=check_baseline(baseline or plan.baseline, [each.name for each in plan.conditions]),
    )
    target, own_prices = _target(agent), options.resolve_prices(prices)
    most_usd = dollars(budget)
    limits = Limits(
        concurrency=options.whole("concurrency", concurrency, 1, _MOST_CONCURRENCY),
        usd=most_usd if _is_priced(agent, own_prices) else None,
        retries=_RETRIES,
    )
    if runs_path is None:
        runs_path = default_path("trial", [dataset or os.path.realpath(path), agent.kind, agent.model], not dry_run)
    saved = Runs(runs_path, "trial", plan.hidden)
    plan = _hiding(plan, runs_path)
    slots = slots_of(plan, target.address if target else None, options.whole("seed", seed))
    address = target.address if target and not target.is_provider else None
    setting = Setting(plan, dataset, address, runs_path, limits.usd, confined=not unconfined)
    if dry_run or runs_path is None:
        result = present_plan(setting, _planned(setting, slots, saved))
    else:
        result = _carried_out(setting, slots, saved, runs_path, _Terms(limits, own_prices, progress))
    stated = options.stated(agent=agent.kind.value, model=agent.model, repeats=plan.repeats, dataset=dataset)
    return Report(result, plan.hidden, baseline=plan.baseline, **stated)


def _configuration(named: str | None, dataset: str | None) -> str:
    if dataset is not None:
        if named is not None:
            raise UsageError("both a configuration and --dataset were given", "Give one of them")
        return os.path.join(trial_template.folder_of(dataset), NAME)
    if named is not None:
        return os.path.join(named, NAME) if os.path.isdir(named) else named
    if not os.path.exists(NAME):
        fix = "Write one with `axibench trial --init`, or try `axibench trial --dataset tracker --model MODEL`"
        raise UsageError(f"there is no {NAME} here", fix)
    return NAME


def _target(agent: Agent) -> Target | None:
    if agent.model is not None:
        return choose(agent.model, agent.provider or _PROTOCOLS.get(agent.kind), agent.base_url, agent.key_env)
    if agent.kind is not AgentKind.COMMAND or agent.base_url or agent.key_env:
        raise UsageError("no model was named", "Add --model NAME")
    return None


def _is_priced(agent: Agent, own_prices: Prices | None) -> bool:
    return _price(agent.model, own_prices, Usage()) is not None


def _price(model: str | None, own_prices: Prices | None, usage: Usage) -> float | None:
    prices = own_prices
    if prices is None and model is not None:
        prices = prices_for(Terms(model), usage.context)
    return prices.of(usage) if prices else None


def _planned(setting: Setting, slots: Sequence[Slot], saved: Runs) -> list[ConditionPlan]:
    rows = []
    for condition in setting.plan.conditions:
        keys = [each.key for each in slots if each.condition is condition]
        missing = sum(not saved.answered(key) for key in keys)
        most_usd = None if setting.budget is None else missing * setting.plan.caps.usd
        rows.append(ConditionPlan(condition.name, len(keys), len(keys) - missing, missing, most_usd))
    return rows


def _carried_out(setting: Setting, slots: Sequence[Slot], saved: Runs, runs_path: str, terms: _Terms) -> Result:
    plan, transcripts = setting.plan, Transcripts(runs_path)
    summary = RunSummary(Ending.FINISHED, answered=0, failed=0, left=0, requests=0, usd=0.0, error=None)
    if all(saved.answered(each.key) for each in slots):  # so no key, agent or confinement is needed
        transcripts.prepare(slots)
    else:
        _check_confinement(setting.confined)
        price = partial(_price, plan.agent.model, terms.own_prices)
        with open_agent(plan.agent, price, terms.limits.concurrency) as act:
            if plan.agent.kind is AgentKind.BUILTIN and any(each.mcp for each in plan.conditions):
                mcp.load()  # or the first runs with a server would be charged for it
            transcripts.prepare(slots)
            summary = Sitting(plan, act, transcripts, setting.confined).run(slots, saved, terms.limits, terms.progress)
    done = list(runs_of(slots, saved.outcomes))
    if done and summary.error and summary.ending is not Ending.INTERRUPTED and all(each.error for each in done):
        raise AxibenchError(f"no run could be graded: {done[-1].error}", "Run it again once that is put right")
    if plan.agent.kind is AgentKind.COMMAND and all(each.usd is None for each in done):
        setting = setting._replace(budget=None)  # it reports no usage
    names = [each.name for each in plan.conditions]
    result = report_runs(
        done,
        plan.baseline,
        conditions=names,
        tasks=[each.name for each in plan.tasks],
        about=opening(setting),
        closing=closing(setting, summary, missing=sum(not saved.answered(each.key) for each in slots)),
        cautions=cautions(setting, done),
    )
    return result._replace(
        next_steps=[*explaining(transcripts.folders(names)), *result.next_steps],
        decisions={**result.decisions, "ending": summary.ending.value},
    )


def _hiding(plan: Plan, runs_path: str | None) -> Plan:
    """Earlier runs hold right answers, and so do the ready experiments, which are installed beside readable code."""
    places = list(FOLDERS.values())
    if runs_path is not None:
        places += [runs_path, folder_beside(runs_path)]
    return plan._replace(hidden=(*plan.hidden, *map(os.path.abspath, places)))


def _check_confinement(is_wanted: bool) -> None:
    if is_wanted and not supervised.available():
        raise AxibenchError(
            "nothing can confine an agent's commands on this machine, so the trial was not started",
            "Run it on Linux, or in a container or virtual machine that you can discard, with --unconfined",
        )
