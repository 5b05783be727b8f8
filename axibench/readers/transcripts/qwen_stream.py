"""What `qwen -o stream-json` prints. Its events imitate Claude Code's, so it is known in order to be refused."""

from axibench.model.errors import UnreadableLog
from axibench.model.session import Session
from axibench.readers.transcripts.base import Reader, Record


class QwenStream(Reader):
    name = "Qwen Code's standard output"

    @staticmethod
    def recognises(record: Record) -> bool:
        return record.get("type") == "system" and "qwen_code_version" in record

    def feed(self, record: Record) -> None:
        raise UnreadableLog(
            self.name,
            "it holds results as the screen shows them, not as the model saw them; "
            "give the same session's log from ~/.qwen/projects",
        )

    def sessions(self, digest: str) -> list[Session]:
        return []
