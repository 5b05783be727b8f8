"""Any Hugging Face tokenizer: `hf:REPO`, or the path of a tokenizer.json."""

import os
from collections.abc import Sequence
from functools import cache

from axibench.model import engines
from axibench.model.errors import AxibenchError, missing_extra
from axibench.tokenizers.base import Tokenizer


@cache
def load(spec: str) -> Tokenizer:
    try:
        import tokenizers
        from huggingface_hub import hf_hub_download
    except ImportError:
        raise missing_extra(f"the tokenizer {spec}", "hf") from None
    remote = spec.startswith("hf:")
    try:
        path = hf_hub_download(spec[3:], "tokenizer.json") if remote else os.path.expanduser(spec)
        engine = tokenizers.Tokenizer.from_file(path).compile()
    except Exception as error:  # the two libraries share no narrower base class
        cause = str(error).strip().partition("\n")[0]
        raise AxibenchError(f"cannot load the tokenizer {spec}: {cause}", "Name a tokenizer.json or its repo") from None

    def count_all(texts: Sequence[str]) -> list[int]:
        engines.ran("tokenizers", spec)
        # A file's own truncation or padding would change the count. In a tool's output, a special token is text.
        return [
            len(
                engine.encode(text, add_special_tokens=False, encode_special_tokens=True, padding=None, truncation=None)
            )
            for text in texts
        ]

    return Tokenizer(spec, "exact", "tokenizers", count_all)
