"""Tells the blocks of a message's content apart: text, media, and anything else."""

import json
from typing import Any

_TEXT_TYPES = ("text", "input_text", "output_text", "summary_text", "reasoning_text")
_MEDIA_TYPES = ("image", "image_url", "input_image", "audio", "input_audio", "input_file", "media")
# A row of data may have the type "image" too. A block also has one of these, which hold or locate its bytes.
_MEDIA_KEYS = ("source", "data", "image", "image_url", "input_audio", "file_data", "file_id")


def is_text(block: Any) -> bool:
    if type(block) is not dict or type(block.get("text")) is not str:
        return False
    return block.get("type") in _TEXT_TYPES or len(block) == 1  # Gemini's and Bedrock's have no type


def is_media(block: Any) -> bool:
    """An image, a sound or a PDF is billed by its size, never as text."""
    if type(block) is not dict:
        return False
    if block.get("type") in _MEDIA_TYPES and any(key in block for key in _MEDIA_KEYS):
        return True
    source = block.get("source")
    if type(source) is dict and source.get("type") == "base64":  # Anthropic's documents
        return True
    return "inlineData" in block or "inline_data" in block or ("blob" in block and "mimeType" in block)  # Gemini, MCP


def as_json(value: Any) -> str:
    return json.dumps(_without_media(value), ensure_ascii=False)


def _without_media(value: Any) -> Any:
    if type(value) is list:
        return [_without_media(each) for each in value if not is_media(each)]
    if type(value) is dict:
        return {key: _without_media(each) for key, each in value.items() if not is_media(each)}
    return value
