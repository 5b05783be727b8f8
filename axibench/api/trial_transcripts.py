"""A trial's transcripts: beside the runs file, in a folder for each condition, as `session --group` takes them."""

import os
import re
from collections.abc import Sequence
from urllib.parse import quote

from axibench import store
from axibench.api.trial_order import Slot
from axibench.model.errors import AxibenchError
from axibench.model.runs import digest

_SET_ASIDE = ".earlier"  # holds those of runs that the plan no longer asks for
_OUR_NAME = re.compile(r".*-\d+-(?P<key>[0-9a-f]{32})(?P<suffix>\.\w+)")
_LONGEST_NAME = 80  # characters; with a repeat and a key, a file's name stays within every system's limit


def folder_beside(runs: str) -> str:
    return os.path.splitext(runs)[0] + "-transcripts"


class Transcripts:
    def __init__(self, runs: str) -> None:
        self._folder = folder_beside(runs)

    def prepare(self, slots: Sequence[Slot]) -> None:
        """Leaves in each condition's folder only the transcripts of these runs. None is deleted."""
        aside = os.path.join(self._folder, _SET_ASIDE)
        folders = {self._of_condition(each.condition.name) for each in slots}
        for folder in (self._folder, aside, *folders):
            if not store.claim_private_folder(folder):
                raise AxibenchError(f"cannot keep transcripts in {folder}", "Choose another path with --runs")
        stems = {each.key: self._stem(each) for each in slots}
        for folder in (aside, *folders):
            for name in os.listdir(folder):
                if ours := _OUR_NAME.fullmatch(name):
                    stem = stems.get(ours["key"])
                    place = stem + ours["suffix"] if stem else os.path.join(aside, name)
                    os.replace(os.path.join(folder, name), place)

    def keep(self, slot: Slot, transcript: str, suffix: str) -> str:
        """Gives its path, from the runs file's folder."""
        path = self._stem(slot) + suffix
        store.write(path, transcript)
        return os.path.relpath(path, os.path.dirname(os.path.abspath(self._folder)))

    def folders(self, conditions: Sequence[str]) -> list[str]:
        """Those that hold any."""
        return [each for each in map(self._of_condition, conditions) if os.path.isdir(each) and os.listdir(each)]

    def _of_condition(self, name: str) -> str:
        return os.path.join(self._folder, _file_name(name))

    def _stem(self, slot: Slot) -> str:
        name = f"{_file_name(slot.task.name)}-{slot.repeat}-{slot.key}"
        return os.path.join(self._of_condition(slot.condition.name), name)


def _file_name(name: str) -> str:
    """Different names stay different, and none is hidden or leads out of its folder."""
    safe = re.sub(r"^\.", "%2E", quote(name, safe="+"))
    return safe if len(safe) <= _LONGEST_NAME else f"{safe[:_LONGEST_NAME]}-{digest(name)[:8]}"
