"""Ready experiments for `trial`. Each is a folder with a trial.toml, which works wherever it is copied."""

import os

FOLDERS = {"tracker": os.path.join(os.path.dirname(__file__), "tracker")}
