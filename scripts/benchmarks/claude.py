"""Claude counts against ctok itself, on 3 MB of real text and one core, each with its vocabulary loaded."""

import time
from collections.abc import Iterator
from pathlib import Path

import ctok

import axibench
from benchmarks.inputs import real_texts
from benchmarks.timing import took


def rows(folder: Path) -> Iterator[dict[str, str]]:
    text = "".join(texts := real_texts(3 * 10**6))
    for name, version, frame in (("claude", "4.8", 6), ("claude-legacy", "3.0", 7)):
        axibench.count(text="a", tokenizers=name)
        started = time.perf_counter()
        found = sum(axibench.count(text=each, tokenizers=name).tables["counts"][0]["tokens"] for each in texts)
        ours = time.perf_counter() - started
        expected = sum(ctok.token_count(each, version) - frame for each in texts if each)
        theirs = time.perf_counter() - started - ours
        if found != expected:
            raise RuntimeError(f"{name}: {found} tokens against ctok's {expected}")
        size = f"{len(text) / 1e6:.1f} MB"
        yield {"Tokenizer": name, "Text": size, "ctok": took(theirs), "axibench": f"{took(ours)}, {theirs / ours:.1f}×"}
