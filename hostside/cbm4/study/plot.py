"""Draws the results of a simulation. matplotlib is optional, so it is imported on demand."""

import importlib.util
import io
from collections.abc import Sequence
from pathlib import Path

from cbm4.errors import InputError
from cbm4.study.simulation import Result

FORMATS = ("png", "svg", "pdf")


def plot_format(path: Path) -> str:
    """The format that this name asks for. Refuses what `draw` would fail on."""
    style = path.suffix.lower().removeprefix(".")
    if style not in FORMATS:
        raise InputError(f"cannot plot to {path}: its name must end in .{', .'.join(FORMATS)}")
    if importlib.util.find_spec("matplotlib") is None:
        raise InputError("--plot needs matplotlib, which the extra `plot` of this package installs")
    return style


def draw(results: Sequence[Result], title: str, style: str) -> bytes:
    from matplotlib import rc_context
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator

    figure = Figure(figsize=(10, 4.2), layout="constrained")
    figure.suptitle(title)
    means, rates = figure.add_subplot(1, 2, 1), figure.add_subplot(1, 2, 2)
    for index, name in enumerate(dict.fromkeys(result.decoder for result in results)):
        own = [result for result in results if result.decoder == name]
        colour = f"C{index}"
        means.errorbar(
            [x.code.t for x in own], [x.mean for x in own], [x.mean_margin for x in own],
            color=colour, marker=".", label=name,
        )  # fmt: skip
        failed = [x for x in own if x.failures]
        below = [x.failure_rate - x.failure_interval[0] for x in failed]
        above = [x.failure_interval[1] - x.failure_rate for x in failed]
        rates.errorbar(
            [x.code.t for x in failed], [x.failure_rate for x in failed], [below, above],
            color=colour, marker=".", capsize=2,
        )  # fmt: skip
        clean = [x for x in own if not x.failures]
        rates.plot(
            [x.code.t for x in clean], [x.failure_interval[1] for x in clean], "v", color=colour
        )
    means.set(ylabel="mean iterations")
    rates.set(ylabel="failure rate (triangle: none seen, upper bound)", yscale="log")
    for axes in (means, rates):
        axes.set(xlabel="error weight t")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        axes.grid(alpha=0.3)
    figure.legend(loc="outside right center")
    image = io.BytesIO()
    with rc_context({"svg.hashsalt": "cbm4"}):  # so that equal results give an equal SVG
        figure.savefig(image, format=style, metadata={"Date": None} if style == "svg" else None)
    return image.getvalue()
