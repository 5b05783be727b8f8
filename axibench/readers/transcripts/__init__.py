"""Agent logs -> Sessions. A log's kind is told from its content. Logs are only ever read."""

from axibench.readers.transcripts.atif import Atif
from axibench.readers.transcripts.base import Reader
from axibench.readers.transcripts.claude_code import ClaudeCode
from axibench.readers.transcripts.cline import Cline, ClineTask
from axibench.readers.transcripts.codex import Codex
from axibench.readers.transcripts.codex_exec import CodexExec
from axibench.readers.transcripts.copilot import Copilot
from axibench.readers.transcripts.cursor import Cursor, CursorTranscript
from axibench.readers.transcripts.gemini import Gemini
from axibench.readers.transcripts.messages import Messages
from axibench.readers.transcripts.mini_swe_agent import MiniSweAgent
from axibench.readers.transcripts.opencode import OpenCode
from axibench.readers.transcripts.opentelemetry.reader import OpenTelemetry
from axibench.readers.transcripts.pi import Pi
from axibench.readers.transcripts.qwen import Qwen
from axibench.readers.transcripts.qwen_stream import QwenStream
from axibench.readers.transcripts.responses import Responses
from axibench.readers.transcripts.simple import Simple

READERS: tuple[type[Reader], ...] = (
    MiniSweAgent,
    Atif,
    OpenTelemetry,
    Gemini,
    Qwen,
    QwenStream,
    Copilot,
    Cline,
    ClineTask,
    Cursor,
    CursorTranscript,
    OpenCode,
    Pi,
    ClaudeCode,
    Codex,
    CodexExec,
    Responses,
    Messages,
    Simple,
)
