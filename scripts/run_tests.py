"""Runs pytest on every core, and ends with the line "N passed, N failed[, N skipped]"."""

import sys

import pytest


class Tally:
    line = "0 passed, 1 failed"
    """Stands if pytest ends before it has run anything."""

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        def count(*outcomes: str) -> int:
            return sum(len(terminalreporter.stats.get(outcome, ())) for outcome in outcomes)

        self.line = f"{count('passed', 'xpassed')} passed, {count('failed', 'error')} failed"
        if skipped := count("skipped", "xfailed"):
            self.line += f", {skipped} skipped"


def main() -> int:
    tally = Tally()
    options = ["-q", "-rfEs", "--numprocesses=logical", "--dist=worksteal"]
    status = pytest.main([*options, *sys.argv[1:]], plugins=[tally])
    print(tally.line)
    return status


if __name__ == "__main__":
    sys.exit(main())
