"""Keeps what Python exports between runs, since making it takes minutes."""

import fcntl
import hashlib
import os
import shutil
import tempfile
from importlib.metadata import version
from pathlib import Path

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "tfcpp" / "exports"
ENVIRONMENT = Path(__file__).parents[2] / "environment-python.yml"


def cached(name, make, *sources):
    """The folder that `make(folder)` filled. It is made again when a file of `sources` or the environment changes."""
    texts = [Path(source).read_text() for source in (*sources, ENVIRONMENT)] + [version("keras"), version("numpy")]
    folder = CACHE / name / hashlib.sha256("\0".join(texts).encode()).hexdigest()[:16]
    folder.parent.mkdir(parents=True, exist_ok=True)
    with (CACHE / f"{name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not folder.exists():
            with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
                made = Path(scratch) / "made"
                made.mkdir()
                make(made)
                for stale in folder.parent.iterdir():
                    shutil.rmtree(stale)
                made.rename(folder)
    return folder
