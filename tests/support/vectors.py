"""The known answers and the edge cases."""

import json
from functools import cache
from pathlib import Path

from cbm4.catalog import find_set
from cbm4.paths import PACKAGE

KNOWN_ANSWERS = PACKAGE / "known_answers"
EDGE_CASES = Path(__file__).parents[1] / "vectors"


@cache
def _load(directory, name):
    return json.loads((directory / f"{find_set(name).family}.json").read_text())


def known_answer(name):
    return _load(KNOWN_ANSWERS, name)["sets"][name]


def edge_cases(name):
    """(label, sk, ct, ss, status) for each case. An `f` set has those of its plain set."""
    for key in _load(EDGE_CASES, name)[name.removesuffix("f")]:
        for case in key["cases"]:
            sk, ct, ss = map(bytes.fromhex, (key["sk"], case["ct"], case["ss"]))
            yield case["name"], sk, ct, ss, case["rc"]
