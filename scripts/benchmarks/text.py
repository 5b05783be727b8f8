"""A table and a log of 100,000 lines, against the same rows as JSON."""

import json
import random
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

from benchmarks.inputs import SEED
from benchmarks.timing import AXIBENCH, race, took

LINES = 100_000
Rows = list[dict[str, str | int]]


def pods(dice: random.Random, lines: int) -> Rows:
    return [
        {
            "NAME": f"{dice.choice(['web', 'api', 'worker', 'billing'])}-{dice.getrandbits(40):010x}",
            "READY": dice.choice(["1/1", "2/2", "0/1"]),
            "STATUS": dice.choices(["Running", "Pending", "CrashLoopBackOff"], [20, 2, 1])[0],
            "RESTARTS": dice.randrange(40),
            "AGE": f"{dice.randrange(1, 90)}d",
            "IP": f"10.{dice.randrange(256)}.{dice.randrange(256)}.{dice.randrange(256)}",
        }
        for _ in range(lines)
    ]


def as_table(records: Rows) -> str:
    widths = {name: max(len(name), *(len(str(record[name])) for record in records)) for name in records[0]}
    header = {name: name for name in widths}
    return "\n".join(
        "   ".join(str(record[name]).ljust(width) for name, width in widths.items()).rstrip()
        for record in [header, *records]
    )


def events(dice: random.Random, lines: int) -> Rows:
    start = datetime(2026, 3, 1, tzinfo=UTC)
    messages = [
        ("INFO", "GET /api/orders/{id} answered in {n} ms"),
        ("DEBUG", "cache hit for key {id:x}"),
        ("INFO", "wrote {n} bytes to /srv/uploads/{id}.png"),
        ("WARN", "slow query on shard {n}"),
        ("ERROR", "job {id} failed after {n} attempts"),
    ]
    return [
        {
            "time": (start + tick * timedelta(milliseconds=437)).isoformat(timespec="milliseconds"),
            "level": level,
            "message": message.format(id=dice.getrandbits(32), n=dice.randrange(900)),
        }
        for tick, (level, message) in enumerate(dice.choices(messages, [50, 30, 15, 4, 1], k=lines))
    ]


def as_log(records: Rows) -> str:
    return "\n".join("{time} {level} {message}".format_map(record) for record in records)


def rows(folder: Path) -> Iterator[dict[str, str]]:
    dice = random.Random(SEED)
    for case, draw, printed in (("table", pods, as_table), ("log", events, as_log)):
        records = draw(dice, LINES)
        text_file, json_file = folder / f"{case}.txt", folder / f"{case}.json"
        text_file.write_text(printed(records) + "\n", "utf-8")
        json_file.write_text(json.dumps(records), "utf-8")
        for command in ("compare", "profile"):
            as_text, as_json = race([[AXIBENCH, command, path] for path in (text_file, json_file)], 1)
            yield {
                "Input": f"A {case} of {LINES:,} lines",
                "Command": command,
                "As text": took(as_text),
                "As JSON": took(as_json),
                "Ratio": f"{as_text / as_json:.1f}×",
            }
