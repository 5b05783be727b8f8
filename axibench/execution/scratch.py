"""The scratch folder: the one place where a confined tool may write, and where its caches and logs are sent."""

import os
import site
import tempfile

from axibench.model.run import Run

# Each variable that is pointed into the scratch folder, and the place that it stands for when it is unset.
_USUAL = {"XDG_CACHE_HOME": "~/.cache", "XDG_STATE_HOME": "~/.local/state", "HOME": "~"}
_USUAL |= {"XDG_CONFIG_HOME": "~/.config", "XDG_DATA_HOME": "~/.local/share"}
_ALWAYS_MOVED = ("TMPDIR", "XDG_CACHE_HOME", "XDG_STATE_HOME")


class Scratch:
    def __init__(self, root: str) -> None:
        self.root = root
        self.work = os.path.join(root, "work")
        self._real = {name: os.environ.get(name) or os.path.expanduser(usual) for name, usual in _USUAL.items()}
        self._real["TMPDIR"] = tempfile.gettempdir()
        self._moved = {name: os.path.join(root, name.lower()) for name in self._real}
        for folder in (self.work, *self._moved.values()):
            os.mkdir(folder, 0o700)

    def variables(self, empty_home: bool) -> dict[str, str]:
        """HOME stays unless asked: launchers such as rustup and pyenv find the program through it."""
        if empty_home:
            return self._moved | {"PYTHONUSERBASE": site.getuserbase()}  # where `pip install --user` put the tool
        return {name: self._moved[name] for name in _ALWAYS_MOVED}

    def with_real_places(self, run: Run) -> Run:
        """A page that prints a default such as its cache folder must cost the same on every crawl."""
        stdout, stderr = run.stdout, run.stderr
        for name, moved in self._moved.items():
            stdout, stderr = stdout.replace(moved, self._real[name]), stderr.replace(moved, self._real[name])
        return run._replace(stdout=stdout, stderr=stderr)
