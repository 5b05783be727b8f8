"""A `tools/call` result, bare or in its JSON-RPC envelope -> ToolResult, and the payloads inside it."""

from collections.abc import Collection
from typing import Any

from axibench.formats.compact import compact
from axibench.model.errors import AxibenchError
from axibench.model.payload import Payload
from axibench.model.tool_results import Attachment, Part, ToolResult
from axibench.readers import payloads

# The names on the wire, then those that the Python SDK's objects have when they are dumped.
_STRUCTURED = ("structuredContent", "structured_content")
_IS_ERROR = ("isError", "is_error")
_KEYS = {"content", *_STRUCTURED, *_IS_ERROR, "_meta", "meta", "resultType", "result_type"}
# Each type of block, and the member that it must have.
_BLOCKS = {"text": "text", "image": "data", "audio": "data", "resource": "resource", "resource_link": "uri"}


def recognised(value: Any) -> ToolResult | None:
    """None for other data that has a `content`, such as a chat message or a document."""
    if type(value) is not dict:
        return None
    is_reply = "jsonrpc" in value
    result = value.get("result") if is_reply else value
    if type(result) is not dict:
        return None
    blocks = result.get("content", [])
    if type(blocks) is not list or not all(map(_is_block, blocks)):
        return None
    if "content" not in result:
        is_result = "structuredContent" in result and result.keys() <= _KEYS
    elif is_reply or "structuredContent" in result or "isError" in result:
        is_result = True
    else:
        is_result = bool(blocks) and result.keys() <= _KEYS
    return read(result) if is_result else None


def read(result: dict[str, Any]) -> ToolResult:
    """For what is known to be a result, such as a server's own answer."""
    texts: list[str] = []
    attachments = []
    encoded = set()
    for block in result.get("content", ()):
        body = block["resource"] if type(block.get("resource")) is dict else block
        if type(body.get("text")) is str:
            texts.append(body["text"])
            continue
        media_type = body.get("mimeType") or body.get("mime_type")
        attachments.append(Attachment(block["type"], media_type if type(media_type) is str else None))
        encoded |= {body[key] for key in ("data", "blob") if type(body.get(key)) is str}
    given = next((result[key] for key in _STRUCTURED if key in result), None)
    structured = _without(given, encoded) if encoded else given
    is_error = any(result.get(key) is True for key in _IS_ERROR)
    return ToolResult("\n".join(texts), structured, tuple(attachments), is_error, len(texts), structured != given)


def text_of(result: ToolResult, part: Part) -> str:
    """As a client passes it on, which for `structuredContent` is compact JSON. Empty if the part is not there."""
    if part is Part.CONTENT:
        return result.text
    return "" if result.structured is None else compact(result.structured)


def payload_of(name: str, text: str, part: Part, read_as: str | None) -> Payload:
    if part is Part.STRUCTURED:
        read_as = read_as or "json"
    try:
        return payloads.from_text(name, text, prose="fallback", read_as=read_as)
    except AxibenchError:
        if read_as:
            raise
        # A tool may return any text, such as the first lines of a JSON file.
        return payloads.from_text(name, text, prose="always")


def _is_block(block: Any) -> bool:
    if type(block) is not dict or type(block.get("type")) is not str or block["type"] not in _BLOCKS:
        return False
    return type(block.get(_BLOCKS[block["type"]])) is (dict if block["type"] == "resource" else str)


def _without(value: Any, strings: Collection[str]) -> Any:
    """With an empty string in place of each of these."""
    if type(value) is dict:
        return {key: _without(member, strings) for key, member in value.items()}
    if type(value) is list:
        return [_without(item, strings) for item in value]
    return "" if type(value) is str and value in strings else value
