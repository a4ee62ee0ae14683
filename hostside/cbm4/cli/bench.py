"""The bench command."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

import click

from cbm4 import firmware
from cbm4.catalog import with_options
from cbm4.cli import bench_tables as tables
from cbm4.cli.core_bench import CoreBench
from cbm4.cli.family_options import family_options
from cbm4.cli.host_bench import bench_on_host
from cbm4.cli.options import (
    CLOCK,
    EVERY,
    FILE,
    comparing_options,
    iterations_option,
    refuse_with_host,
    was_given,
)
from cbm4.cli.output import note, progress_bar, provenance, say, say_json
from cbm4.cli.subjects import (
    Named,
    Ours,
    find_subjects,
    refuse_directory_options,
    split_flags,
    subject_options,
)
from cbm4.cli.target import Target
from cbm4.device import Progress
from cbm4.errors import InputError
from cbm4.measure import metering
from cbm4.measure.bench import Result, hashing_percent, measure


@click.command()
@subject_options
@click.option("--cflags", default="", metavar="FLAGS", help="Further flags for the directories.")
@click.option("--clock", type=CLOCK, help="In MHz. [default: the board's for benchmarks]")
@click.option(
    "--format", "style", type=click.Choice(["table", "json", "csv", "md"]), default="table",
    show_default=True,
)  # fmt: skip
@iterations_option
@click.option("--compare-model", is_flag=True, help="With --uart: show the modelled cycles too.")
@click.option("--nist", is_flag=True, help="Meter the NIST calls on a core alone, at both clocks.")
@click.option("--profile", is_flag=True, help="As --nist, with cycles by function.")
@click.option("--check", is_flag=True, help="As --nist; fail if over 2% worse than the results.")
@click.option("--update", is_flag=True, help="As --nist; rewrite the results.")
@click.option(
    "--results", type=FILE, default=metering.RESULTS, metavar="FILE",
    help="[default: the committed results]",
)  # fmt: skip
@family_options
@comparing_options
def bench(
    named: list[Named], common: tuple[Path, ...], timeout: int, cflags: str, clock: str | None,
    style: str, iterations: int, compare_model: bool, nist: bool, profile: bool, check: bool,
    update: bool, results: Path, chosen: list[str], target: Target,
) -> int:  # fmt: skip
    """Measure cycles, time, memory and flash wear. SET may be `all`.

    DIRECTORY is any code with pqm4's api.h. With one, all is metered as with --nist.
    """
    kems = [each for each in named if not isinstance(each, Path)]
    if not (directories := len(kems) < len(named)):
        refuse_directory_options("cflags")
    if target.host:
        refuse_with_host("clock", "compare_model", "nist", "profile", "check", "update", "results")
        if directories:
            raise InputError("a directory is built for the Cortex-M4; --host takes only sets")
        count = iterations if was_given("iterations") else None
        impl = None if target.host_impl == EVERY else target.host_impl
        bench_on_host(with_options(kems, chosen), impl, count, style)
        return 0
    subjects = find_subjects(named, target.impl, common, chosen)
    builds = [each for each in subjects if isinstance(each, Ours)]
    for ours in builds:
        if ours.kem.options:
            note(f"{ours.name} is built as {ours.kem.build_name(ours.impl)}")
    if compare_model and target.uart is None:
        raise InputError("--compare-model compares a real board with the model; give --uart PORT")
    mhz = target.clock(clock)
    if not (nist or profile or check or update or directories):
        (_beside_model if compare_model else _on_board)(builds, target, mhz, iterations, style)
        return 0
    if target.uart or target.flash_file or target.seed is not None:
        raise InputError(
            "the NIST calls run on an emulated core alone with fixed randomness, so --uart, "
            "--flash-file and --seed do not apply"
        )
    if clock is not None or was_given("baud"):
        note("the NIST calls are metered at both clocks with no link: ignoring --clock and --baud")
    if check and update:
        raise InputError("choose one of --check and --update")
    unusual = target.opt != "speed" or target.lto or chosen or iterations > 1 or directories
    if (check or update) and results == metering.RESULTS and unusual:
        raise InputError(
            "the committed results are for our sets, the default flags and one iteration; "
            "name others by --results"
        )
    if target.platform != firmware.DISCOVERY:
        note(
            "the core alone has the Discovery's flash: the cycles at 24 MHz hold for any clock "
            f"without wait states, but those at 168 MHz not for {target.platform}"
        )
    core = CoreBench(subjects, target.options, iterations, results, check, update)
    core.measure(common, split_flags(cflags), timeout)
    core.report(profile, style)
    return core.judge()


def _on_board(
    builds: Sequence[Ours], target: Target, clock: int, iterations: int, style: str
) -> None:
    results: list[Result] = []
    hashing = []
    exact = clock != target.clocks.benchmark_mhz
    for ours in builds:
        with replace(target, impl=ours.impl).device(ours.kem, exact) as device:
            results.append(measure(device, clock, iterations, target.options))
        if style in ("csv", "md"):
            options = replace(target.options, iterations=iterations)
            with target.board(exact, keeps=False) as board, progress_bar(ours.name) as show:
                show(Progress("timing the hashing"))
                hashing.append(hashing_percent(board, ours.kem, ours.impl, clock, options))
    if style == "json":
        say_json([asdict(result) for result in results])
    elif style == "table":
        say(f"{tables.on_board(results).text()}\n\n{tables.BOARD_LEGEND}")
    elif style == "md":
        say(tables.pqm4_markdown(results, hashing))
    else:
        note(f"{provenance(results[0].modelled)} at {clock} MHz")
        note(tables.PQM4_LEGEND)
        say(tables.pqm4_csv(results, hashing))


def _beside_model(
    builds: Sequence[Ours], target: Target, clock: int, iterations: int, style: str
) -> None:
    def on(board: Target, ours: Ours) -> Result:
        with replace(board, impl=ours.impl).device(ours.kem, exact_cycles=True) as device:
            return measure(device, clock, iterations, board.options)

    model = replace(target, uart=None, flasher=None)
    # If the model cannot run here, that shows before a real board's flash is worn.
    model.board(keeps=False).close()
    pairs = [(on(target, ours), on(model, ours)) for ours in builds]
    if style == "json":
        say_json([asdict(result) for pair in pairs for result in pair])
    else:
        say(tables.beside_model(pairs).render(style))


COMMANDS = (bench,)
