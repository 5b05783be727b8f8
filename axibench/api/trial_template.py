"""The ready experiments: where each is, and its copy for a user to edit."""

import os
import shutil

from axibench import store
from axibench.experiments import FOLDERS
from axibench.model.errors import UsageError, unknown
from axibench.model.result import Result
from axibench.readers.files import files_under
from axibench.readers.trial_config import NAME
from axibench.reports.kinds.trial_sitting import present_copy

TEMPLATE = "tracker"


def folder_of(dataset: str) -> str:
    if dataset not in FOLDERS:
        raise unknown("dataset", dataset, FOLDERS)
    return str(FOLDERS[dataset])


def copy_out(dataset: str, place: str) -> Result:
    """`place` is a folder, or the path of the configuration in it. If any file is in the way, none is written."""
    source = folder_of(dataset)
    folder, name = os.path.split(place) if place.endswith(".toml") else (place, NAME)
    originals = {}
    for path in files_under(source):
        inside = os.path.relpath(path, source)
        if "__pycache__" not in inside.split(os.sep):
            originals[os.path.normpath(os.path.join(folder, name if inside == NAME else inside))] = path
    for target in originals:
        if os.path.lexists(target):
            raise UsageError(f"{target} already exists", "Name a new folder: axibench trial --init FOLDER")
    for target, original in originals.items():
        store.make_folder(os.path.dirname(target) or os.curdir)
        with open(original, "rb") as file:
            store.write(target, file.read())
        if os.access(original, os.X_OK):
            shutil.copymode(original, target)
    return present_copy(dataset, os.path.normpath(os.path.join(folder, name)), list(originals))
