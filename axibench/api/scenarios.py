"""What `audit` and `check` share: finding the configuration, and running a scenario."""

import os
from collections.abc import Sequence

from axibench.api.inputs import given_to
from axibench.execution.probing import Prober
from axibench.model.config import Config, Scenario
from axibench.model.errors import AxibenchError
from axibench.model.run import Run, Stop, Stopped
from axibench.readers import config as configs
from axibench.readers.files import read_text, reading

ConfigPath = str | os.PathLike[str] | None


def load(path: ConfigPath) -> Config | None:
    """From that file or folder, or else from the current folder."""
    given = "" if path is None else os.path.expanduser(path)
    found = configs.find(given) if not given or os.path.isdir(given) else given
    return configs.read(found) if found else None


def run(scenario: Scenario, config: Config, prober: Prober, argv: Sequence[str] = ()) -> Run:
    if scenario.command:
        return prober.run(argv or scenario.command, config.folder)
    try:
        with reading(scenario.file):
            text = read_text(os.path.join(config.folder or "", scenario.file))
    except AxibenchError as error:
        return Run((scenario.file,), "", "", 1, stopped=Stopped(Stop.MISSING, error.cause))
    return Run((scenario.file,), text, "", scenario.exit_code or 0)


def inputs(config: Config) -> list[str]:
    """The files that no output may replace."""
    files = [os.path.join(config.folder or "", each.file) for each in config.scenarios if each.file]
    words = [*config.command, *(word for each in config.scenarios for word in each.command)]
    words += [word for each in config.servers for word in each.command]
    named = [each for each in given_to(words, config.folder) if not os.path.isdir(each)]  # one may hold the snapshot
    return [each for each in (config.path, config.snapshot, *files, *named) if each]
