"""Builds axibench/tokenizers/data from tiktoken's rank files.

python scripts/build_vocabularies.py FOLDER    (a tiktoken cache: the files are found by their SHA-256)
"""

import base64
import hashlib
import struct
import sys
from pathlib import Path

import marisa_trie

DATA = Path(__file__).parents[1] / "axibench" / "tokenizers" / "data"
PINNED = {
    "o200k": "446a9538cb6c348e3516120d7c08b09f57c36495e2acfffe59a5bf8b0cfb1a2d",
    "cl100k": "223921b76ee99bde995b7ff738513eef100fb51d18c93597a113bcffe865b2a7",
}


def build(name: str, rank_file: bytes) -> None:
    ranks = {base64.b64decode(token): int(rank) for token, rank in map(bytes.split, rank_file.splitlines())}
    trie = marisa_trie.BinaryTrie(ranks)
    trie.save(str(DATA / f"{name}.trie"))
    by_key = [ranks[token] for token in sorted(ranks, key=trie.__getitem__)]
    (DATA / f"{name}.ranks").write_bytes(struct.pack(f"<{len(by_key)}I", *by_key))
    (DATA / f"{name}.tiktoken").write_bytes(rank_file)


def main(folder: str) -> None:
    files = {hashlib.sha256(data).hexdigest(): data for data in map(Path.read_bytes, Path(folder).iterdir())}
    for name, digest in PINNED.items():
        if digest not in files:
            sys.exit(f"{folder} has no file with the SHA-256 of {name}_base, {digest}")
        build(name, files[digest])


if __name__ == "__main__":
    main(sys.argv[1])
