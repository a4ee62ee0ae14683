"""The decoder study: against the paper, against itself, and as a command."""

import csv
import io
import sys

import pytest

from cbm4.catalog import find_set
from cbm4.cli import main
from cbm4.study.decoders import MOST_D, NAMES, Code, gallager, thresholds
from cbm4.study.simulation import Result, simulate

TABLE_VIII = {
    84: {"A": (5.2922, 0), "B": (3.0936, 296), "C2": (3.3780, 0), "D1": (2.4019, 3.7),
         "D2": (2.4021, 0)},
    90: {"A": (6.4876, 835), "B": (5.0191, 153466), "C2": (4.0596, 9.8), "D1": (2.9992, 3687),
         "D2": (3.0109, 0)},
}  # fmt: skip
"""Mean iterations and failures per million, from von Maurich, Oder and Güneysu."""


def misses(t, trials, repeats=True, tolerance=None):
    """The decoders that are further from the paper than chance allows."""
    found = []
    for x in simulate([Code(4801, 45, t, repeats)], list(TABLE_VIII[t]), trials):
        mean, per_million = TABLE_VIII[t][x.decoder]
        expected = per_million * trials / 1e6
        too_far = abs(x.mean - mean) > (tolerance or 2 * x.mean_margin)
        if too_far or abs(x.failures - expected) > 4 * expected**0.5 + 1:
            found.append(x.decoder)
    return found


@pytest.mark.parametrize("t", TABLE_VIII)
def test_a_slice_of_the_papers_table(t):
    assert misses(t, 2000) == []


def test_the_exact_weight_does_not_fit_the_paper():
    assert "B" in misses(90, 2000, repeats=False)


@pytest.mark.slow
@pytest.mark.parametrize(("t", "tolerance"), [(84, 0.01), (90, 0.04)])
def test_the_papers_table(t, tolerance):
    assert misses(t, 100_000, tolerance=tolerance) == []


@pytest.mark.parametrize(
    ("name", "first"),
    [("qcmdpc80", (28, 26, 24, 23, 23)), ("qcmdpc128", (44, 42, 40, 37, 36)),
     ("qcmdpc256", (81, 78, 73, 69, 69))],
)  # fmt: skip
def test_gallagers_thresholds(name, first):
    code = Code.of(find_set(name))
    assert gallager(code) == first + first[-1:] * 5
    assert thresholds(Code(code.r, code.d, code.t + 20)) == gallager(code)


def test_the_fixed_schedule_takes_the_iterations_that_it_was_tuned_to():
    (result,) = simulate([Code.of(find_set("qcmdpc128"))], ["fixed"], 1000)
    assert result.failures == 0
    assert result.mean == pytest.approx(3.4795, abs=2 * result.mean_margin)


def test_bike_decodes_at_its_own_size_and_fails_well_below_it():
    own, small = simulate([Code(12323, 71, 134), Code(9001, 71, 134)], ["bike"], 200)
    assert (own.failures, small.failure_rate > 0.5) == (0, True)


def test_results_depend_on_the_seed_alone():
    codes = [Code(1201, 23, t) for t in (36, 40)]
    results = simulate(codes, NAMES, 500, seed=1, jobs=1)
    assert results == simulate(codes, NAMES, 500, seed=1, jobs=3)
    assert results[-3:-2] == simulate(codes[1:], ["D3"], 500, seed=1)
    assert results != simulate(codes, NAMES, 500, seed=2)
    tallies = {x.decoder: (x.iterations, x.failures) for x in results[len(NAMES) :]}
    assert tallies["C2"] == tallies["C3"] != tallies["D2"] == tallies["D3"]


@pytest.mark.parametrize("code", [(7, 3, 1), (7, 3, 3), (2 * MOST_D + 1, MOST_D, 200)])
def test_codes_at_the_limits(code):
    assert all(x.trials == 20 and x.mean >= 1 for x in simulate([Code(*code)], NAMES, 20))


def test_intervals():
    result = Result("A", Code(4801, 45, 84), trials=100, iterations=250, squares=650, failures=10)
    assert result.mean_margin == pytest.approx(0.09849, abs=1e-5)
    assert result.failure_interval == pytest.approx((0.05523, 0.17437), abs=1e-5)


def test_command_gives_table_csv_and_plot(tmp_path, capsys):
    arguments = ["simulate", "-t", "100-104:4,84", "--decoder", "b,D2", "-n", "50"]
    table, plot = tmp_path / "out.csv", tmp_path / "out.PNG"
    assert main([*arguments, "--csv", str(table), "--plot", str(plot)]) == 0
    assert len(capsys.readouterr().out.splitlines()) == 3 + 6
    assert plot.read_bytes().startswith(b"\x89PNG")
    assert main([*arguments, "--format", "csv"]) == 0
    assert capsys.readouterr().out == table.read_text()
    rows = list(csv.DictReader(io.StringIO(table.read_text())))
    assert [(x["t"], x["decoder"]) for x in rows][::3] == [("84", "B"), ("100", "D2")]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["-r", "90"], "above 2d"),
        (["-r", "99999999999"], "at most"),
        (["-d", "0"], "d must be"),
        (["-t", "0"], "t must be"),
        (["-t", "90-84"], "empty"),
        (["-t", "1-999999999"], "more than"),
        (["-t", "many"], "weights such as"),
        (["--decoder", "E"], "no decoder 'E'"),
        (["mceliece348864"], "no bit-flipping decoder"),
        (["--plot", "plot.txt"], "must end in"),
        (["--csv", "missing/out.csv"], "cannot write"),
    ],
)
def test_bad_input_is_refused_before_any_work(arguments, cause, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(["simulate", "-n", "1000000000", *arguments]) == 2
    assert cause in capsys.readouterr().err


def test_plot_without_matplotlib(monkeypatch, capsys, tmp_path):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert main(["simulate", "--plot", str(tmp_path / "plot.svg")]) == 2
    assert "needs matplotlib" in capsys.readouterr().err
