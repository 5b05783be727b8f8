"""The agent that a trial names, ready to run."""

from collections.abc import Iterator
from contextlib import contextmanager

from axibench.execution.agents.builtin import Builtin
from axibench.execution.agents.claude_code import ClaudeCode
from axibench.execution.agents.codex import Codex
from axibench.execution.agents.command import Command
from axibench.execution.agents.interface import Act, Price
from axibench.execution.endpoints.endpoint import Endpoint
from axibench.execution.endpoints.target import Target, choose
from axibench.model.chat import Provider
from axibench.model.errors import UsageError
from axibench.model.trial import Agent, AgentKind


@contextmanager
def open_agent(agent: Agent, price: Price, concurrency: int = 1) -> Iterator[Act]:
    """A missing program, model or key is an error here, before any run starts."""
    match agent.kind:
        case AgentKind.BUILTIN:
            with Endpoint(_target(agent, agent.provider), concurrency=concurrency) as endpoint:
                yield Builtin(endpoint, price)
        case AgentKind.CLAUDE_CODE:
            yield ClaudeCode(_target(agent, Provider.ANTHROPIC), price)
        case AgentKind.CODEX:
            yield Codex(_target(agent, Provider.OPENAI), price)
        case AgentKind.COMMAND:
            yield Command(agent, price)


def _target(agent: Agent, provider: str | None) -> Target:
    if agent.model is None:
        raise UsageError(f"the agent '{agent.kind}' needs a model", "Add --model")
    if agent.provider not in (None, provider):
        raise UsageError(f"the agent '{agent.kind}' speaks only {provider}'s protocol", "Leave out the provider")
    return choose(agent.model, provider, agent.base_url, agent.key_env)
