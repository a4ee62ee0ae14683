"""Makes one call with several inputs, and says where what an attacker sees first differs.

A comparison samples: it finds leaks, and does not prove that there are none.
"""

import copy
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from cbm4.emulator.core import Argument, Core, Run
from cbm4.emulator.timing import Probe
from cbm4.measure import disassembly
from cbm4.running.places import source_line

CHANNELS = ("control flow", "flash addresses", "RAM addresses", "SRAM banks")
FLOW, FLASH, RAM, BANKS = range(len(CHANNELS))


@dataclass(frozen=True)
class Verdict:
    call: str
    """The name after `crypto_kem_`."""
    cases: int
    stack: int
    findings: tuple[str, ...]
    remarks: tuple[str, ...] = ()
    """Differences that the code does not promise to avoid."""
    varied: str = ""
    """What differed between the cases, where that is not simply every input."""
    public_fixed: bool = True
    """If not, a finding may be a harmless branch on public data."""


@dataclass
class Case:
    label: str
    arguments: Sequence[Argument]
    """Buffers are updated by the call."""
    seed: int = 0
    """Of what randombytes gives."""


class Comparison(ABC):
    """What audits share. With `judges_residue`, a secret that stays behind is a finding."""

    def __init__(
        self, elf: Path, traced: Core, channels: Sequence[int], judges_residue: bool = True
    ) -> None:
        self._elf, self._traced, self._channels = elf, traced, channels
        self._judges_residue = judges_residue

    @abstractmethod
    def __iter__(self) -> Iterator[Verdict]: ...

    @abstractmethod
    def _run(self, core: Core, call: str, case: Case, probe: Probe | None = None) -> Run: ...

    def _compare(self, call: str, cases: Sequence[Case]) -> Verdict:
        unused = copy.deepcopy(cases)
        runs = [self._run(self._traced, call, case) for case in cases]
        traces = [(*run.trace, run.bank_trace) for run in runs]
        findings: dict[str, str] = {}
        remarks: dict[str, str] = {}
        residue = findings if self._judges_residue else remarks
        for i in range(1, len(cases)):
            between = f"between {cases[0].label} and {cases[i].label}"
            if runs[i].status != runs[0].status:
                between += f", for which it returns {runs[i].status}"
            differing = [k for k in self._channels if traces[0][k] != traces[i][k]]
            if differing and "trace" not in findings:
                limit = max(runs[0].cycles, runs[i].cycles)
                pc = self._first_difference(call, (unused[0], unused[i]), differing[0], limit)
                where = source_line(self._elf, pc)
                findings["trace"] = (
                    f"different {CHANNELS[differing[0]]} {between}, first in {where}"
                )
                if differing[0] == FLOW and pc in disassembly.it_block_hazards(self._elf):
                    findings["trace"] += f", where an `it` block {disassembly.IT_HAZARD}"
                elif differing[0] == BANKS:
                    spread = max(run.cycles for run in runs) - min(run.cycles for run in runs)
                    findings["trace"] += f"; modelled cycles vary by {spread:,}"
            if runs[0].dead_stack != runs[i].dead_stack:
                residue.setdefault("stack", f"different dead stack {between}")
            if runs[0].scratch_registers != runs[i].scratch_registers:
                residue.setdefault("registers", f"different scratch registers {between}")
        stack = max(len(run.dead_stack) for run in runs)
        return Verdict(call, len(cases), stack, tuple(findings.values()), tuple(remarks.values()))

    def _first_difference(self, call: str, pair: Sequence[Case], channel: int, events: int) -> int:
        """Narrows the range of events down, with another two runs each time."""
        first = 0
        while True:
            stride = events // (Probe.SAMPLES - 1) + 1
            probes = [Probe(channel, first, stride) for _ in pair]
            for case, probe in zip(copy.deepcopy(pair), probes, strict=True):
                self._run(self._traced, call, case, probe)
            a, b = probes
            common = min(a.taken, b.taken)
            k = next((k for k in range(common) if a.hashes[k] != b.hashes[k]), common)
            if stride == 1 or k == 0:
                # Both ran straight on from the same place, so the earlier event parted them.
                return min((int(probe.pcs[k]) for probe in probes if k < probe.taken), default=0)
            first, events = first + (k - 1) * stride, stride
