"""Totals over a run. They show how much of Weft the run exercised."""

from collections import Counter, defaultdict

from .runner import Outcome


def _share(part: int, whole: int) -> str:
    return f"{part}/{whole} ({part / max(whole, 1):.0%})"


def _ranking(counts: Counter[str]) -> str:
    return ", ".join(f"{name} {count}" for name, count in counts.most_common()) or "none"


class Report:
    def __init__(self) -> None:
        self.programs = self.transformed = self.new_paths = self.failed = 0
        self.failures: dict[str, list[Outcome]] = defaultdict(list)
        self._steps: Counter[str] = Counter()
        self._refusals: Counter[str] = Counter()
        self._groups: dict[str, dict[str, list[bool]]] = {
            "mode": defaultdict(list), "family": defaultdict(list)}

    def add(self, outcome: Outcome) -> None:
        remarks = outcome.remarks
        self.programs += 1
        self.transformed += remarks.transformed
        self.new_paths += outcome.took_new_path
        self._steps.update(sorted(remarks.steps))
        self._refusals.update(sorted(remarks.refusals))
        self._groups["mode"][outcome.configuration.mode].append(remarks.transformed)
        self._groups["family"][outcome.program.family].append(remarks.transformed)
        if outcome.failure:
            self.failed += 1
            self.failures[outcome.failure.symptom].append(outcome)

    def progress(self) -> str:
        return (f"{self.programs} programs: {_share(self.transformed, self.programs)} transformed, "
                f"{_share(self.new_paths, self.programs)} took a new path at run time")

    def lines(self) -> list[str]:
        lines = [self.progress()]
        for title, groups in self._groups.items():
            lines.append(f"Transformed, by {title}:")
            lines += [f"  {name:20}{_share(sum(flags), len(flags))}"
                      for name, flags in sorted(groups.items())]
        lines += [f"Programs by step: {_ranking(self._steps)}",
                  f"Programs by refusal: {_ranking(self._refusals)}"]
        for symptom, outcomes in self.failures.items():
            seeds = sorted(outcome.program.seed for outcome in outcomes)
            lines.append(f"{len(seeds)} x {symptom}; seeds {' '.join(map(str, seeds))}")
        return lines
