"""Where the built programs are, and other people's models. Tests of those are skipped if the folder is absent."""

import os
from pathlib import Path

PROGRAMS = Path(os.environ["TFCPP_PROGRAMS"])
SHARED_MODELS = Path(__file__).parents[3] / "shared" / "models"
