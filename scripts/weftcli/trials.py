"""Builds and times the program under a choice of plans."""

import time
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median

from . import plans, tuning_file
from .build import Builder, Compiled
from .plans import Plan
from .process import Failure
from .project import Unit
from .toolchain import tuning_options
from .tuning_file import Entries, Entry, NestKey
from .workload import Workload

# Nests that are absent have the planner's plan.
Choices = dict[NestKey, Plan]
# A smaller gain is within the noise of most machines.
LEAST_GAIN = 1.03
SHORT_SECONDS = 0.2


@dataclass
class Nest:
    key: NestKey
    label: str
    planned: Plan
    units: list[Unit] = field(default_factory=list)


@dataclass(frozen=True)
class Race:
    challenger_seconds: float
    holder_seconds: float
    is_won: bool


class Rejected(Exception):
    """A candidate that cannot be used; the text says why."""


def nest_plans(compiled: Compiled, name: str) -> Choices:
    """The plans that the plugin reports as `Tuned` or as `Untuned`."""
    return {NestKey(remark.function, remark.values["Nest"]): plans.parse(remark.values["Plan"])
            for remark in compiled.remarks if remark.name == name}


class Trials:
    def __init__(self, builder: Builder, work: Workload, rounds: int) -> None:
        self.builder, self.work, self.rounds = builder, work, rounds
        self.rejections = Counter[str]()
        self.timed: set[Path] = set()
        self.nests: dict[NestKey, Nest] = {}
        for unit, compiled in zip(builder.project.units, self._compile({})):
            for remark in compiled.remarks:
                if remark.name == "Untuned":
                    key = NestKey(remark.function, remark.values["Nest"])
                    label = f"{(remark.file or unit.source).name}:{remark.line} ({key.function})"
                    nest = Nest(key, label, plans.parse(remark.values["Plan"]))
                    self.nests.setdefault(key, nest).units.append(unit)
        self.reference = work.reference(builder.link(builder.compile_all(lambda unit: None)))
        self.default = self.build({})[0]
        if work.run(self.default).output != self.reference.output:
            raise Failure("the output with Weft differs before any tuning; see `weft check`")

    def entries(self, choices: Choices) -> Entries:
        return {key: Entry(self.nests[key].units[0].source.name, plans.to_text(plan, "\n"))
                for key, plan in choices.items()}

    def _compile(self, choices: Choices) -> list[Compiled]:
        def options(unit: Unit) -> list[str]:
            # Each unit sees only its own entries, so the others are not compiled again.
            own = {key: plan for key, plan in choices.items() if unit in self.nests[key].units}
            text = tuning_file.to_text(self.entries(own))
            path = self.builder.scratch_path(text, ".tuning")
            path.write_text(text, encoding="utf-8")
            return tuning_options(path)

        return self.builder.compile_all(options)

    def build(self, choices: Choices) -> tuple[Path, Choices]:
        """The program, and the plans as the plugin completed them."""
        try:
            objects = self._compile(choices)
        except Failure as failure:
            raise Rejected("did not compile") from failure
        applied = {key: plan for compiled in objects
                   for key, plan in nest_plans(compiled, "Tuned").items()}
        if applied.keys() != choices.keys():
            raise Rejected("were illegal or did not apply")
        return self.builder.link(objects), applied

    def seconds(self, program: Path) -> float:
        """A short program runs a few times, which costs little beside its build."""
        repeats = 3 if self.reference.wall_seconds < SHORT_SECONDS else 1
        return min(self._run_once(program) for _ in range(repeats))

    def _run_once(self, program: Path) -> float:
        try:
            result = self.work.run(program, limit_seconds=5 + 10 * self.reference.wall_seconds)
        except Failure as failure:
            raise Rejected("failed or ran too long") from failure
        if result.output != self.reference.output:
            raise Rejected("CHANGED THE OUTPUT")
        self.timed.add(program)
        return result.seconds

    def race(self, challenger: Path, holder: Path) -> Race:
        """The programs take turns, so that a busy spell hits both."""
        times = [(self.seconds(challenger), self.seconds(holder)) for _ in range(self.rounds)]
        new, old = min(pair[0] for pair in times), min(pair[1] for pair in times)
        # One lucky run must not decide: the typical round has to agree with the best times.
        gain = min(old / new, median(second / first for first, second in times))
        return Race(new, old, gain > LEAST_GAIN)


class Deadline:
    def __init__(self, seconds: float) -> None:
        self.end = time.monotonic() + seconds

    def seconds_left(self) -> float:
        return max(0, self.end - time.monotonic())

    def share(self, fraction: float) -> "Deadline":
        return Deadline(self.seconds_left() * fraction)
