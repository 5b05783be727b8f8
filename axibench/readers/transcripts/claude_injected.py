"""The text that Claude Code puts into the context by itself. Only what the model saw is kept.

Claude Code words some reminders as it sends them, so the log holds their facts and not their sentences.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

from axibench.model.session import Voice
from axibench.readers.transcripts.anthropic_blocks import texts_of
from axibench.readers.transcripts.base import Record
from axibench.readers.transcripts.context import Context


class _Shown(NamedTuple):
    """A kind of attachment that the model sees."""

    voice: Voice
    path: tuple[str, ...]  # the keys that lead to its text, through any lists


_ATTACHMENTS = {
    "skill_listing": _Shown(Voice.LISTING, ("content",)),
    "agent_listing_delta": _Shown(Voice.LISTING, ("addedLines",)),
    "deferred_tools_delta": _Shown(Voice.LISTING, ("addedLines",)),
    "mcp_instructions_delta": _Shown(Voice.LISTING, ("addedBlocks",)),
    "invoked_skills": _Shown(Voice.SKILL, ("skills", "content")),
    "hook_success": _Shown(Voice.HOOK, ("content",)),
    "hook_additional_context": _Shown(Voice.HOOK, ("content",)),
    "hook_blocking_error": _Shown(Voice.HOOK, ("blockingError", "blockingError")),
    "queued_command": _Shown(Voice.PROMPT, ("prompt",)),
    "file": _Shown(Voice.REMINDER, ("content", "file", "content")),
    "nested_memory": _Shown(Voice.REMINDER, ("content", "content")),
    "edited_text_file": _Shown(Voice.REMINDER, ("snippet",)),
    "selected_lines_in_ide": _Shown(Voice.REMINDER, ("content",)),
    "plan_file_reference": _Shown(Voice.REMINDER, ("planContent",)),
    "diagnostics": _Shown(Voice.REMINDER, ("files", "diagnostics", "message")),
    "task_reminder": _Shown(Voice.REMINDER, ("content", "subject")),
    "todo_reminder": _Shown(Voice.REMINDER, ("content", "content")),
    "total_tokens_reminder": _Shown(Voice.REMINDER, ("text",)),
}
_HOOKS_SHOWN = ("SessionStart", "UserPromptSubmit")  # what any other hook prints goes to the screen only
_SKILL_OPENING = "Base directory for this skill:"
_HARNESS_TAGS = ("<system-reminder>", "<task-notification>", "<local-command-", "<bash-stdout>", "<ide_")


def read_attachment(context: Context, attachment: Record) -> None:
    kind = attachment["type"]
    if kind not in _ATTACHMENTS or (kind == "hook_success" and attachment.get("hookEvent") not in _HOOKS_SHOWN):
        return
    shown = _ATTACHMENTS[kind]
    text = "\n".join(_texts_at(attachment, shown.path))
    context.passage(_typed_or_injected(text) if shown.voice is Voice.PROMPT else shown.voice, text)


def read_user_text(context: Context, row: Record) -> None:
    """A `user` row may be the user's, or the harness speaking in that role."""
    context.note_images(row["message"]["content"])
    for text in texts_of(row["message"]["content"]):
        if row.get("isCompactSummary"):
            context.passage(Voice.SUMMARY, text)
        elif row.get("sourceToolUseID"):
            context.passage(Voice.SKILL, text, call=str(row["sourceToolUseID"]))
        elif not (row.get("isMeta") or row.get("isSynthetic")):
            context.passage(_typed_or_injected(text), text)
        elif text.startswith(_SKILL_OPENING):
            context.passage(Voice.SKILL, text, call=_launching_call(context))
        else:
            context.passage(Voice.REMINDER, text)


def _typed_or_injected(text: str) -> Voice:
    return Voice.REMINDER if text.startswith(_HARNESS_TAGS) else Voice.PROMPT


def _launching_call(context: Context) -> str:
    """A stream does not name the call that loaded a skill. One that the user loaded has none."""
    for call in reversed(context.calls):
        if call.request != len(context.requests) - 1:
            break
        if call.invocation.name == "Skill" and call.output is not None:
            return call.id
    return ""


def _texts_at(value: Any, path: tuple[str, ...]) -> Iterator[str]:
    if type(value) is list:
        for each in value:
            yield from _texts_at(each, path)
    elif type(value) is dict:
        key, *rest = path or ("text",)  # a prompt may be content blocks
        yield from _texts_at(value.get(key), tuple(rest))
    elif type(value) is str:
        yield value
