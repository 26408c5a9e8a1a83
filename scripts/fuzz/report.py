"""Totals over a run. They show how much of Weft the run exercised."""

from collections import Counter, defaultdict

from .pipelines import ALL_STEPS
from .runner import Outcome
from .runs import SMALL_SIZES


def _share(part: int, whole: int) -> str:
    return f"{part}/{whole} ({part / max(whole, 1):.0%})"


def _ranking(counts: Counter[str]) -> str:
    return ", ".join(f"{name} {count}" for name, count in counts.most_common()) or "none"


class Report:
    def __init__(self) -> None:
        self.programs = self.transformed = self.new_paths = self.failed = 0
        self.failures: dict[str, list[Outcome]] = defaultdict(list)
        self._steps = Counter(dict.fromkeys(ALL_STEPS, 0))
        self._optimized = self._planned = self._planned_small = 0
        self._refusals: Counter[str] = Counter()
        self._groups: dict[str, dict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))

    def add(self, outcome: Outcome) -> None:
        remarks = outcome.remarks
        self.programs += 1
        self.transformed += remarks.transformed
        self._optimized += outcome.configuration.is_optimized
        if outcome.new_paths:
            self.new_paths += 1
            self._steps.update(sorted(remarks.steps))
            if outcome.configuration.mode == "planner":
                self._planned += 1
                self._planned_small += not outcome.new_paths.isdisjoint(SMALL_SIZES)
        self._refusals.update(sorted(remarks.refusals))
        self._groups["mode"][outcome.configuration.mode].append(remarks.transformed)
        self._groups["layout"][outcome.program.layout].append(remarks.transformed)
        self._groups["family"][outcome.program.family].append(remarks.transformed)
        if outcome.failure:
            self.failed += 1
            self.failures[outcome.failure.symptom].append(outcome)

    def unreached_steps(self) -> list[str]:
        return [step for step, programs in self._steps.items() if not programs]

    def progress(self) -> str:
        return (f"{self.programs} programs: {_share(self.transformed, self.programs)} transformed, "
                f"{_share(self.new_paths, self.programs)} took a new path at run time")

    def lines(self) -> list[str]:
        lines = [self.progress()]
        for title, groups in self._groups.items():
            lines.append(f"Transformed, by {title}:")
            lines += [f"  {name:20}{_share(sum(flags), len(flags))}"
                      for name, flags in sorted(groups.items())]
        lines += [f"Optimized by LLVM after Weft: {_share(self._optimized, self.programs)}",
                  f"Of the planner's new paths, taken at sizes {SMALL_SIZES[0]} to "
                  f"{SMALL_SIZES[-1]}: {_share(self._planned_small, self._planned)}",
                  f"Programs that took a new path, by step: {_ranking(self._steps)}",
                  f"Programs by refusal: {_ranking(self._refusals)}"]
        for symptom, outcomes in self.failures.items():
            seeds = sorted(outcome.program.seed for outcome in outcomes)
            lines.append(f"{len(seeds)} x {symptom}; seeds {' '.join(map(str, seeds))}")
        return lines
