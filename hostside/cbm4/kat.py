"""Checks a device against known answers. It hashes its own output, so no key crosses the wire."""

import hashlib
import itertools
import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from cbm4 import rsp
from cbm4.catalog import KemSet
from cbm4.device import Device
from cbm4.files import PARTS
from cbm4.generators import generator, seeds
from cbm4.paths import PACKAGE


@dataclass(frozen=True)
class Verdict:
    passed: bool
    detail: str


@dataclass(frozen=True)
class Digest:
    counts: int
    sha256: str


@cache
def known_digest(kem: KemSet, all_counts: bool = False) -> Digest:
    """Of the text of count 0, or of every count for which a digest is known."""
    path = PACKAGE / "known_answers" / f"{kem.family}.json"
    entry = json.loads(path.read_text(encoding="utf-8"))["sets"][kem.name]
    if all_counts:
        return Digest(entry["all_counts"], entry["all_sha256"])
    return Digest(1, entry["count0_sha256"])


def check_digest(device: Device, known: Digest, keep_pk: bool = False) -> Verdict:
    found = ""
    for count, seed in enumerate(itertools.islice(seeds(device.kem), known.counts)):
        heading = (b"\n" if count else b"") + rsp.heading(count, seed)
        digests = device.hash_record(heading, generator(device.kem, seed), count > 0, keep_pk)
        found = digests["ss"].hex()
    counts = f"counts 0 to {known.counts - 1}" if known.counts > 1 else "count 0"
    if found != known.sha256:
        return Verdict(False, f"{counts}, SHA-256 {found} in place of {known.sha256}")
    return Verdict(True, f"{counts}, SHA-256 {found}")


def check_records(device: Device, records: Iterable[rsp.Record]) -> Verdict:
    """Stops at the first value that differs."""
    checked = 0
    for record in records:
        heading = rsp.heading(record.count, record.seed)
        found = device.hash_record(heading, generator(device.kem, record.seed))
        text = hashlib.sha256(heading)
        for part, name in PARTS.items():
            text.update(rsp.line(part, record.parts[part]))
            if text.digest() != found[part]:
                return Verdict(False, f"count {record.count}, the {name} differs")
        checked += 1
    return Verdict(True, f"{checked} {'record' if checked == 1 else 'records'} of the file")
