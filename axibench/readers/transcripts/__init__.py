"""Agent logs -> Sessions. A log's kind is told from its content. Logs are only ever read."""

from axibench.readers.transcripts.base import Reader
from axibench.readers.transcripts.claude_code import ClaudeCode
from axibench.readers.transcripts.codex import Codex
from axibench.readers.transcripts.messages import Messages
from axibench.readers.transcripts.simple import Simple

READERS: tuple[type[Reader], ...] = (
    ClaudeCode,
    Codex,
    Messages,
    Simple,
)
