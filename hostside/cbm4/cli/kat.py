"""The kat command."""

import itertools
from pathlib import Path

import click

from cbm4.catalog import KemSet
from cbm4.cli.options import FILE, Target, device_options, many_sets
from cbm4.cli.output import say
from cbm4.errors import InputError
from cbm4.kat import Verdict, check_digest, check_records, known_digest
from cbm4.rsp import read_records


@click.command()
@many_sets
@click.option("--rsp", type=FILE, metavar="FILE", help="Check against this NIST response file.")
@click.option(
    "--counts", type=click.IntRange(1, 10**6), metavar="N",
    help="Check only its first N records.",
)  # fmt: skip
@click.option("--all-counts", is_flag=True, help="Check the known digest of 10 or 100 counts.")
@device_options
def kat(
    kems: list[KemSet], rsp: Path | None, counts: int | None, all_counts: bool, target: Target
) -> int:
    """Check known answers: by default the digest of count 0. SET may be `all`."""
    if rsp and (all_counts or len(kems) > 1):
        raise InputError("--rsp takes one set, and not --all-counts")
    if counts and not rsp:
        raise InputError("--counts is for --rsp; known digests cover count 0 or --all-counts")
    failed = False
    for kem in kems:
        if rsp:
            verdict = _check_file(target, kem, rsp, counts)
        else:
            with target.device(kem) as device:
                verdict = check_digest(device, known_digest(kem, all_counts))
        say(f"{'PASS' if verdict.passed else 'FAIL'} {kem.name} {target.impl}: {verdict.detail}")
        failed |= not verdict.passed
    return int(failed)


def _check_file(target: Target, kem: KemSet, path: Path, counts: int | None) -> Verdict:
    records = itertools.islice(read_records(path, kem), counts)
    # A file of another set is refused before anything is built or flashed.
    first = next(records)
    with target.device(kem) as device:
        return check_records(device, itertools.chain([first], records))


COMMANDS = (kat,)
