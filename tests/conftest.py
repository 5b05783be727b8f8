import os
import shutil
import signal

import pytest
from hypothesis import HealthCheck, settings

from axibench.tokenizers.vocabulary import DATA

# The tracker locks its board with fcntl, so off POSIX its tests cannot even be imported.
collect_ignore_glob = [] if os.name == "posix" else ["experiments/test_tracker*.py"]

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=int(os.environ.get("AXIBENCH_EXAMPLES", 150)),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def stock(tmp_path_factory):
    """Stock tiktoken, offline. It checks each rank file against the SHA-256 that it pins."""
    import tiktoken

    cache = tmp_path_factory.mktemp("tiktoken")
    names = {"o200k": "fb374d419588a4632f3f557e76b4b70aebbca790", "cl100k": "9b5ad71b2ce5302211f9c61530b329a4922fc6a4"}
    for name, key in names.items():
        shutil.copy(os.path.join(DATA, f"{name}.tiktoken"), cache / key)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TIKTOKEN_CACHE_DIR", str(cache))
        return {name: tiktoken.get_encoding(f"{name}_base") for name in names}


@pytest.fixture(scope="session")
def o200k(stock):
    return lambda text: len(stock["o200k"].encode(text, disallowed_special=()))


@pytest.fixture
def write(tmp_path):
    def save(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture(scope="session", autouse=True)
def scratch_cache(tmp_path_factory):
    """Keeps every test, and each program that it starts, out of the user's own cache folder."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session", autouse=True)
def interruptible_children():
    """A shell's background job ignores Ctrl-C, and so would each command that the tests start and then interrupt."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
