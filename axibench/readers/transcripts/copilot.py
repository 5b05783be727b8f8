"""GitHub Copilot CLI's `events.jsonl`, which holds a session with its resumes and its subagents.

Each shutdown states the session's total so far. Newer versions also record each request's usage.
"""

import os
import re
from collections import defaultdict, deque

from axibench.model.session import MCP_PREFIX, Charge, Request, Session, SessionTotal, Voice
from axibench.model.usage import count_of, has_counts, inclusive_usage
from axibench.readers.transcripts.base import Reader, Record, loaded, moment, text_of
from axibench.readers.transcripts.context import Context
from axibench.readers.transcripts.polls import COPILOT, with_polls

_MAIN = ""  # the agent that is no subagent
_OWN_EVENTS = ("user.message", "assistant.message", "tool.execution_start", "tool.execution_complete")
_EXIT = re.compile(r"<(?:shellId: [^<>\s]+ completed|exited) with exit code (-?\d+)>\Z")
_CUT = "Output too large to read at once ("  # opens the preview that stands for a long result


class _Agent:
    """The main agent or a subagent."""

    def __init__(self) -> None:
        self.context = Context()
        self.responses: list[str] = []  # the provider's id for each request
        self.response = ""  # that of the turn in progress


class Copilot(Reader):
    name = "Copilot CLI"

    @staticmethod
    def folders() -> list[str]:
        return [os.path.join(os.environ.get("COPILOT_HOME") or "~/.copilot", "session-state")]

    @staticmethod
    def recognises(record: Record) -> bool:
        data = record.get("data")
        if type(data) is not dict:
            return False
        if record.get("type") == "session.start":
            return "copilotVersion" in data or data.get("producer") == "copilot-agent"
        return record.get("type") in _OWN_EVENTS and "parentId" in record

    def __init__(self) -> None:
        self._id = self._model = ""
        self._seen: set[str] = set()
        self._agents: dict[str, _Agent] = defaultdict(_Agent, {_MAIN: _Agent()})
        self._receipts: dict[str, deque[Request]] = defaultdict(deque)  # recorded usage, by the provider's id
        self._total: SessionTotal | None = None  # at the last shutdown
        self._since_total: list[Charge] = []

    def feed(self, record: Record) -> None:
        if "id" in record:
            if record["id"] in self._seen:
                return
            self._seen.add(record["id"])
        data = record.get("data") or {}
        agent = self._agents[record.get("agentId") or data.get("parentToolCallId") or _MAIN]
        context = agent.context
        match record["type"]:
            case "session.start":
                self._id = str(data["sessionId"])
                self._model = str(data.get("selectedModel") or "")
            case "session.model_change" if agent is self._agents[_MAIN]:
                self._model = str(data["newModel"])
            case "user.message":
                context.passage(Voice.PROMPT, text_of(data.get("transformedContent") or data.get("content")))
            case "system.notification":
                context.passage(Voice.REMINDER, text_of(data.get("content")))
            case "skill.invoked":
                context.passage(Voice.SKILL, text_of(data.get("content")))
            case "assistant.turn_start":
                agent.response = ""
            case "assistant.message":
                self._message(agent, record)
            case "tool.execution_start" if not context.knows(str(data["toolCallId"])):
                _call(context, data, data["toolName"])
            case "tool.execution_complete":
                _result(context, data)
            case "session.compaction_complete" if data.get("success"):
                context.epoch += 1
                context.passage(Voice.SUMMARY, text_of(data.get("summaryContent")))
            case "session.usage_record":
                self._receipt(record)
            case "session.shutdown" if data.get("modelMetrics"):
                self._total = _total_of(data["modelMetrics"])
                self._since_total = []

    def _message(self, agent: _Agent, record: Record) -> None:
        """One response may be logged as several messages, which share an `apiCallId`."""
        context, data = agent.context, record["data"]
        response = str(data.get("apiCallId") or data["messageId"])
        if response != agent.response:
            agent.response = response
            agent.responses.append(response)
            model = str(data.get("model") or self._model)
            id = str(record.get("id") or data["messageId"])  # a provider's own id need not be unique
            context.requests.append(Request(id, model, time=moment(record.get("timestamp")), epoch=context.epoch))
        context.passage(Voice.REASONING, text_of(data.get("reasoningText")))
        context.passage(Voice.REPLY, text_of(data.get("content")))
        for call in data.get("toolRequests") or ():
            _call(context, call, call["name"])

    def _receipt(self, record: Record) -> None:
        counts = record["data"]["usage"]
        if not has_counts(counts, "inputTokens", "outputTokens"):
            return
        charge = Charge(str(counts["model"]), inclusive_usage(counts))
        reasoning = count_of(counts, "reasoningTokens") if "reasoningTokens" in counts else None
        time = moment(record.get("timestamp"))
        receipt = Request(str(record["id"]), charge.model, charge.usage, time, reasoning=reasoning)
        self._receipts[str(counts.get("apiCallId"))].append(receipt)
        self._since_total.append(charge)

    def sessions(self, digest: str) -> list[Session]:
        id = self._id or digest
        total = self._unitemised_total()
        sessions = []
        for name, agent in self._agents.items():
            if total is None:
                self._attach_receipts(agent)
            agent.context.key_calls_by_request()
            agent.context.calls[:] = with_polls(agent.context.calls, COPILOT)
            if name == _MAIN:
                sessions.append(agent.context.session(id, self.name)._replace(total=total))
            elif agent.context.requests or agent.context.calls:
                sessions.append(agent.context.session(id, self.name))
        if total is None:
            # A request that wrote no message, such as a compaction, was billed outside every context.
            sessions += [Session(id, self.name, [each], []) for left in self._receipts.values() for each in left]
        return sessions

    def _unitemised_total(self) -> SessionTotal | None:
        """The session's total, unless the usage of each request in it was recorded too."""
        if self._total is None:
            return None
        requests = (self._total.requests or 0) + len(self._since_total)
        receipts = sum(map(len, self._receipts.values()))
        if receipts and receipts >= requests:
            return None
        return SessionTotal((*self._total.charges, *self._since_total), requests or None)

    def _attach_receipts(self, agent: _Agent) -> None:
        requests = agent.context.requests
        for index, response in enumerate(agent.responses):
            if self._receipts.get(response):
                receipt = self._receipts[response].popleft()
                requests[index] = receipt._replace(id=requests[index].id, epoch=requests[index].epoch)


def _call(context: Context, data: Record, tool: str) -> None:
    if data.get("mcpServerName") and data.get("mcpToolName"):
        tool = f"{MCP_PREFIX}{data['mcpServerName']}__{data['mcpToolName']}"
    context.call(str(data["toolCallId"]), str(tool), loaded(data.get("arguments")), len(context.requests) - 1)


def _result(context: Context, data: Record) -> None:
    """`success` is true even where a command failed."""
    result = data.get("result") or data.get("error")
    if type(result) is dict:
        result = result.get("content", result.get("message", result))
    output = body = text_of(result)
    failed = data.get("success") is False
    if ending := _EXIT.search(output):
        body = output[: ending.start()]
        failed = failed or ending[1] != "0"
    context.result(str(data["toolCallId"]), output, body, failed, cut=output.startswith(_CUT))


def _total_of(models: Record) -> SessionTotal | None:
    if not all(has_counts(metrics["usage"], "inputTokens", "outputTokens") for metrics in models.values()):
        return None
    charges = tuple(Charge(model, inclusive_usage(metrics["usage"])) for model, metrics in models.items())
    return SessionTotal(charges, sum(count_of(metrics.get("requests"), "count") for metrics in models.values()))
