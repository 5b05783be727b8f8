"""Small agent logs, written as the harnesses write them."""

import json

MODEL = "claude-sonnet-4-6"


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def assistant(id, blocks, read=0, written=0, output=10, model=MODEL, session="s1", day=1, **extra):
    usage = {
        "input_tokens": 0,
        "cache_creation_input_tokens": written,
        "cache_read_input_tokens": read,
        "output_tokens": output,
    }
    message = {"id": id, "role": "assistant", "model": model, "content": blocks, "usage": usage}
    return {
        "type": "assistant",
        "sessionId": session,
        "timestamp": f"2026-12-{day:02}T10:00:00Z",
        "message": message,
        **extra,
    }


def bash(id, command):
    return {"type": "tool_use", "id": id, "name": "Bash", "input": {"command": command}}


def result(id, content, failed=False, session="s1"):
    block = {"type": "tool_result", "tool_use_id": id, "content": content, "is_error": failed}
    return {"type": "user", "sessionId": session, "message": {"role": "user", "content": [block]}}


def claude_log(steps, session="s1", model=MODEL, growth=500):
    """A request for each (command, output, failed), and one that reads the last. The cache never misses."""
    records = []
    for index, step in enumerate([*steps, None]):
        id = f"{session}-{index}"
        usage = {"read": 10_000 + growth * max(index - 1, 0), "written": growth * bool(index)}
        records.append(
            assistant(
                f"m{id}",
                [bash(id, step[0])] if step else [],
                model=model,
                session=session,
                day=min(index + 1, 28),
                **usage,
            )
        )
        records += [result(id, *step[1:], session=session)] if step else []
    return records


def codex(kind, **payload):
    return {"timestamp": "2026-12-01T10:00:00Z", "type": kind, "payload": payload}


def codex_count(total, last):
    def usage(tokens):
        return {"input_tokens": tokens, "cached_input_tokens": tokens // 2, "output_tokens": tokens // 100}

    return codex(
        "event_msg", type="token_count", info={"total_token_usage": usage(total), "last_token_usage": usage(last)}
    )
