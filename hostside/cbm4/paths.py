"""Where the C sources and the build cache are."""

import os
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent

SOURCES = PACKAGE / "sources" if (PACKAGE / "sources").is_dir() else PACKAGE.parents[1]
"""Holds crypto_kem, common and ldscripts: a wheel's copy of them, or else the checkout."""


def cache_directory() -> Path:
    """Everything in it is named after a hash of its inputs, so it may be deleted at any time."""
    if chosen := os.environ.get("CBM4_CACHE"):
        return Path(chosen).absolute()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "cbm4"
