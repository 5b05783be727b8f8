"""trial.toml -> Plan. Its paths are relative to its own folder."""

import os
import shutil
import tomllib
from collections import Counter
from collections.abc import Iterable
from typing import Any

from axibench.model.errors import UsageError
from axibench.model.trial import REPEATS, Agent, AgentKind, Caps, Condition, Plan, Task, ToolServer, Words
from axibench.readers import trial_keys as keys
from axibench.readers.config import split
from axibench.readers.files import read_text, reading
from axibench.readers.trial_belongings import with_belongings

NAME = "trial.toml"
_UNNAMED_SERVER = "tools"

Table = dict[str, Any]


def read_plan(path: str) -> Plan:
    folder = os.path.dirname(os.path.abspath(path))
    with reading(path):
        top = _document(path)
        keys.check(top, keys.AT_THE_TOP, "at the top", required=("condition", "task"))
        network = top.get("network", False)
        declared = enumerate(_tables(top["condition"]), 1)
        conditions = tuple(_condition(each, f"in condition {number}", folder, network) for number, each in declared)
        tasks = tuple(_task(each, f"in task {number}", folder) for number, each in enumerate(_tables(top["task"]), 1))
        if not conditions or not tasks:
            example = keys.TASK_EXAMPLE if conditions else keys.CONDITION_EXAMPLE
            raise UsageError("a trial needs a condition and a task", f"For example: {example}")
        _check_names("conditions", (each.name for each in conditions))
        _check_names("tasks", (each.name for each in tasks))
        agent = _agent(top, folder)
        checks = _own_files(tasks, folder)
        conditions = with_belongings(conditions, agent.template, folder, checks)
    usual = Caps()
    return Plan(
        agent=agent,
        conditions=conditions,
        tasks=tasks,
        repeats=top.get("repeats", REPEATS),
        caps=Caps(
            turns=top.get("max_turns", usual.turns),
            seconds=float(top.get("max_seconds", usual.seconds)),
            usd=float(top.get("max_usd", usual.usd)),
        ),
        baseline=top.get("baseline"),
        counters=tuple(top.get("counters", ())),
        hidden=(os.path.abspath(path), *checks),
    )


def _document(path: str) -> Table:
    try:
        return tomllib.loads(read_text(path))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise UsageError(f"broken TOML: {error}", f"Write each part on its own line: {keys.TASK_EXAMPLE}") from None


def _tables(given: Table | list[Table]) -> list[Table]:
    """One may be written [key], as well as [[key]]."""
    return given if isinstance(given, list) else [given]


def _check_names(what: str, names: Iterable[str]) -> None:
    for name, uses in Counter(names).items():
        if uses > 1:
            raise UsageError(f"two {what} are named '{name}'", "Give each its own name")


def _agent(top: Table, folder: str) -> Agent:
    given = top.get("agent", AgentKind.BUILTIN)
    if isinstance(given, list):
        return Agent(AgentKind.COMMAND, _command(given, folder), top.get("model"))
    return Agent(AgentKind(given), model=top.get("model"))


def _condition(given: Table, where: str, folder: str, network: bool) -> Condition:
    keys.check(given, keys.IN_CONDITION, where, required=("name",))
    return Condition(
        name=given["name"],
        instructions=given.get("instructions", ""),
        path=_folders(given.get("path", []), f"path {where}", folder),
        readable=_folders(given.get("readable", []), f"readable {where}", folder),
        env=given.get("env", {}),
        mcp=_servers(given.get("mcp", []), where, folder),
        setup=_commands(given.get("setup", []), folder),
        network=given.get("network", network),
    )


def _servers(given: Any, where: str, folder: str) -> tuple[ToolServer, ...]:
    servers = []
    for table in _server_tables(given):
        keys.check(table, keys.IN_SERVER, f"in mcp {where}", required=("command",))
        words = [*_words(table["command"]), *table.get("args", ())]
        servers.append(ToolServer(table.get("name", _UNNAMED_SERVER), _command(words, folder), table.get("env", {})))
    _check_names(f"servers {where}", (each.name for each in servers))
    return tuple(servers)


def _server_tables(given: Any) -> list[Table]:
    """`mcp` is one server's command or table, a list of such tables, or a table of either by name."""
    if isinstance(given, dict) and "command" not in given:
        return [{"name": name, **_server_table(each)} for name, each in given.items()]
    if isinstance(given, list) and all(isinstance(each, dict) for each in given):
        return given
    return [_server_table(given)]


def _server_table(given: Any) -> Table:
    return given if isinstance(given, dict) else {"command": given}


def _task(given: Table, where: str, folder: str) -> Task:
    keys.check(given, keys.IN_TASK, where, required=("name", "prompt"))
    if "expect" not in given and "check" not in given:
        raise UsageError(f"nothing grades the task '{given['name']}'", 'Add expect = "14" or check = ["./verify"]')
    workspace = _folder(given["workspace"], f"workspace {where}", folder) if "workspace" in given else None
    if workspace and _is_within(folder, workspace):
        cause = f"workspace {where} holds this file, so the agent would see the answers"
        raise UsageError(cause, "Give the workspace a folder of its own")
    return Task(
        name=given["name"],
        prompt=given["prompt"],
        expect=_expected(given["expect"]) if "expect" in given else None,
        check=_check_command(given["check"], f"check {where}", folder, workspace) if "check" in given else (),
        workspace=workspace,
    )


def _check_command(given: str | list[str], what: str, folder: str, workspace: str | None) -> Words:
    """An argument that names a file of the workspace means the agent's copy of it."""
    written, *arguments = _words(given)
    program = _located(written, folder) if shutil.which(written) else _beside(written, folder)
    is_unfound = bool(os.path.dirname(program)) and not (os.path.isabs(program) and os.path.isfile(program))
    if is_unfound or (workspace and os.path.isabs(program) and _is_within(program, workspace)):
        fix = "Keep it beside this file, where the agent can neither read nor change it"
        raise UsageError(f"{what} runs {written}, which is no file outside the workspace", fix)
    if os.path.isabs(program) and not os.access(program, os.X_OK):  # or every run would be paid for, and not graded
        raise UsageError(f"{what} runs {written}, which is not executable", "Use `chmod +x`, or name its interpreter")
    words = [program]
    for word in arguments:
        is_the_agents = workspace is not None and os.path.exists(os.path.join(workspace, word))
        may_be_a_script = len(words) == 1  # as in `sh verify`
        locate = _beside if may_be_a_script else _located
        words.append(word if is_the_agents else locate(word, folder))
    return tuple(words)


def _is_within(path: str, folder: str) -> bool:
    return os.path.join(os.path.realpath(path), "").startswith(os.path.join(os.path.realpath(folder), ""))


def _expected(given: Any) -> str | tuple[str, ...]:
    return tuple(map(_spelled, given)) if isinstance(given, list) else _spelled(given)


def _spelled(value: str | float | bool) -> str:
    if isinstance(value, str):
        return value
    return str(value).lower().removesuffix(".0")


def _folders(given: str | list[str], what: str, folder: str) -> tuple[str, ...]:
    return tuple(_folder(each, what, folder) for each in ([given] if isinstance(given, str) else given))


def _folder(given: str, what: str, folder: str) -> str:
    path = os.path.normpath(os.path.join(folder, os.path.expanduser(given)))
    if not os.path.isdir(path):
        raise UsageError(f"{what} names {given}, which is not a folder", "Write it relative to this file")
    return path


def _words(given: str | list[str]) -> Words:
    return split(given) if isinstance(given, str) else tuple(given)


def _commands(given: Any, folder: str) -> tuple[Words, ...]:
    """A list that holds a list is several commands."""
    if isinstance(given, list) and not all(isinstance(each, str) for each in given):
        return tuple(_command(each, folder) for each in given)
    return (_command(given, folder),) if given else ()


def _command(given: str | list[str], folder: str) -> Words:
    """Commands run in a workspace, so a word that names a file beside the configuration becomes its full path."""
    return tuple(_located(word, folder) for word in _words(given))


def _located(word: str, folder: str) -> str:
    has_suffix = bool(os.path.splitext(word)[1])
    is_written_as_path = bool(os.path.dirname(word)) or has_suffix  # a bare word is a program on PATH, or a verb
    return _beside(word, folder) if is_written_as_path else word


def _beside(word: str, folder: str) -> str:
    path = os.path.normpath(os.path.join(folder, os.path.expanduser(word)))
    return path if os.path.isfile(path) else word


def _own_files(tasks: Iterable[Task], folder: str) -> list[str]:
    """The checks and their data, without programs such as an interpreter, which the agent may need too."""
    words = {word for task in tasks for word in task.check if os.path.isabs(word)}
    return sorted(word for word in words if _is_within(word, folder) and os.path.isfile(word))
