"""What the records of four kinds of tool look like: a task tracker, a cluster, a CI service and a package manager."""

from collections.abc import Callable
from typing import Any, NamedTuple

from axibench.generators.dice import Dice
from axibench.generators.prose import Writer

Record = dict[str, Any]

LOGINS = ("alice", "bob", "carol", "dave")  # the customary placeholders
STATES = ("open", "closed", "in-progress")
_LABELS = ("bug", "feature", "docs", "security", "performance", "good first issue")
_SERVICES = ("api", "web", "worker", "billing", "search", "gateway", "scheduler", "auth")
_STEMS = ("http", "json", "yaml", "date", "color", "path", "stream", "cache", "retry", "glob", "token", "schema")
_ENDINGS = ("parser", "client", "core", "tools", "types", "loader", "format", "lite")
_STEPS = ("Check out", "Set up Python", "Install dependencies", "Run tests", "Upload coverage")
_SUFFIX = "bcdfghjklmnpqrstvwxz2456789"


class Domain(NamedTuple):
    noun: str
    row: Callable[[Dice, Writer, int], Record]  # the four fields of a list
    summary: Callable[[Dice, Writer], Record]  # what a detail view adds, its prose last
    extras: Callable[[Dice, Writer], Record]  # what a raw API adds
    children: Callable[[Dice, Writer], Record]  # its nested parts
    error: Record


def _task(dice: Dice, writer: Writer, number: int) -> Record:
    return {"number": number, "title": writer.title(), "state": dice.pick(STATES), "assignee": dice.pick(LOGINS)}


def _task_summary(dice: Dice, writer: Writer) -> Record:
    checks = dice.between(2, 6)
    passed = checks - 1 if dice.chance(0.3) else checks
    return {
        "checks": f"{passed}/{checks} passed",
        "comments": dice.between(0, 12),
        "body": writer.body(),
    }


def _task_extras(dice: Dice, writer: Writer) -> Record:
    return {
        "author": dice.pick(LOGINS),
        "priority": dice.pick(("low", "normal", "high")),
        "milestone": dice.pick((None, "v2.0", "v2.1")),
        "estimate_hours": dice.pick((None, 1, 2, 4, 8)),
        "locked": False,
        "draft": dice.chance(0.1),
        "due_on": dice.pick((None, None, dice.time()[:10])),
        "reactions": dice.between(0, 9),
    }


def _task_children(dice: Dice, writer: Writer) -> Record:
    return {
        "labels": dice.some(_LABELS, 0, 3),
        "milestone": {"title": f"v2.{dice.between(0, 3)}", "due_on": dice.time()[:10]},
        "comments": [
            {"author": {"login": dice.pick(LOGINS)}, "created_at": dice.time(), "body": writer.sentence()}
            for _ in range(dice.between(0, 3))
        ],
    }


def _pod(dice: Dice, writer: Writer, number: int) -> Record:
    return {
        "name": f"{dice.pick(_SERVICES)}-{dice.code(9, _SUFFIX)}-{dice.code(5, _SUFFIX)}",
        "status": dice.pick(("Running", "Running", "Running", "Pending", "CrashLoopBackOff")),
        "restarts": dice.pick((0, 0, 0, 1, 4, 17)),
        "age": f"{dice.between(1, 23)}{dice.pick('mhd')}",
    }


def _pod_summary(dice: Dice, writer: Writer) -> Record:
    return {
        "namespace": dice.pick(("default", "staging")),
        "node": f"node-{dice.between(1, 9)}",
        "message": writer.body(),
    }


def _pod_extras(dice: Dice, writer: Writer) -> Record:
    return {
        "image": f"registry.example.com/{dice.pick(_SERVICES)}:{dice.version()}",
        "pod_ip": f"192.0.2.{dice.between(2, 254)}",
        "qos_class": dice.pick(("Burstable", "Guaranteed")),
        "restart_policy": "Always",
        "cpu_request": dice.pick(("100m", "250m", "1")),
        "memory_limit": dice.pick((None, "256Mi", "1Gi")),
        "host_network": False,
        "grace_period_seconds": 30,
    }


def _pod_children(dice: Dice, writer: Writer) -> Record:
    return {
        "labels": {"app": dice.pick(_SERVICES), "tier": dice.pick(("frontend", "backend"))},
        "containers": [
            {
                "name": name,
                "image": f"registry.example.com/{name}:{dice.version()}",
                "ports": dice.some((80, 443, 8080, 9090), 0, 2),
                "resources": {"limits": {"cpu": dice.pick(("250m", "500m")), "memory": dice.pick(("256Mi", "1Gi"))}},
            }
            for name in dice.some(_SERVICES, 1, 2)
        ],
        "last_event": {"at": dice.time(2), "message": writer.sentence()},
    }


def _run(dice: Dice, writer: Writer, number: int) -> Record:
    return {
        "id": 9_140_000_000 + number * 4096 + dice.between(0, 4095),
        "title": writer.title(),
        "conclusion": dice.pick(("success", "success", "success", "failure", "cancelled")),
        "branch": dice.pick(("main", "main", f"fix/{dice.pick(_SERVICES)}", f"release/{dice.between(1, 4)}.x")),
    }


def _run_summary(dice: Dice, writer: Writer) -> Record:
    return {
        "workflow": dice.pick(("CI", "Release", "Nightly")),
        "seconds": dice.between(20, 900),
        "summary": writer.body(),
    }


def _run_extras(dice: Dice, writer: Writer) -> Record:
    return {
        "head_sha": dice.code(40),
        "event": dice.pick(("push", "pull_request", "schedule")),
        "attempt": dice.pick((1, 1, 1, 2)),
        "actor": dice.pick(LOGINS),
        "runner": "ubuntu-24.04",
        "pull_request": dice.pick((None, dice.between(100, 999))),
        "artifacts": dice.between(0, 3),
        "coverage": dice.between(700, 989) / 10,
    }


def _run_children(dice: Dice, writer: Writer) -> Record:
    return {
        "commit": {"sha": dice.code(7), "message": writer.title(), "author": {"login": dice.pick(LOGINS)}},
        "jobs": [
            {
                "name": job,
                "steps": [{"name": step, "seconds": dice.between(1, 200)} for step in _STEPS[: dice.between(2, 5)]],
            }
            for job in dice.some(("lint", "test", "build"), 1, 2)
        ],
    }


def _package_name(dice: Dice) -> str:
    return f"{dice.pick(_STEMS)}-{dice.pick(_ENDINGS)}"


def _package(dice: Dice, writer: Writer, number: int) -> Record:
    version = dice.version()
    latest = version if dice.chance(0.6) else f"{int(version[0]) + 1}.0.{dice.between(0, 4)}"
    return {
        "name": _package_name(dice),
        "version": version,
        "latest": latest,
        "license": dice.pick(("MIT", "Apache-2.0", "ISC")),
    }


def _package_summary(dice: Dice, writer: Writer) -> Record:
    return {"size_kb": dice.between(4, 4000), "dependents": dice.between(0, 40), "description": writer.body()}


def _package_extras(dice: Dice, writer: Writer) -> Record:
    return {
        "sha256": dice.code(64),
        "maintainer": dice.pick(LOGINS),
        "downloads": dice.between(100, 9_000_000),
        "deprecated": dice.chance(0.05),
        "dev": dice.chance(0.3),
        "engines": dice.pick((None, ">=18", ">=20")),
        "funding": None,
        "files": dice.between(3, 300),
    }


def _package_children(dice: Dice, writer: Writer) -> Record:
    return {
        "dependencies": {_package_name(dice): f"^{dice.version()}" for _ in range(dice.between(0, 4))},
        "dist": {"sha1": dice.code(40), "size": {"packed": dice.between(2, 900), "unpacked": dice.between(900, 4000)}},
        "advisories": _advisories(dice, writer),
    }


def _advisories(dice: Dice, writer: Writer) -> list[Record]:
    advisory = {"severity": dice.pick(("low", "high")), "title": writer.title()}
    return [advisory] if dice.chance(0.3) else []


DOMAINS = {
    "tasks": Domain(
        "task", _task, _task_summary, _task_extras, _task_children,
        {"error": "--state is required", "help": 'tasks move --state "..." [--note "..."]'},
    ),
    "pods": Domain(
        "pod", _pod, _pod_summary, _pod_extras, _pod_children,
        {"error": 'pod "api-0" not found in namespace "default"', "help": "pods list --all-namespaces"},
    ),
    "runs": Domain(
        "run", _run, _run_summary, _run_extras, _run_children,
        {"error": "the run is still in progress, so it has no log yet", "help": "runs watch <id>"},
    ),
    "packages": Domain(
        "package", _package, _package_summary, _package_extras, _package_children,
        {"error": "no version of glob-core matches ^9.0.0", "help": "packages view glob-core --versions"},
    ),
}  # fmt: skip
