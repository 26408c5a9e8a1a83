"""Search tile sizes, register tiles and copies by timing a program, and write a tuning file."""

import argparse
import shutil
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

from . import candidates, plans, plots, tuning_file, workload
from .arguments import image_path, output_path, pattern, positive
from .build import Builder
from .plans import Plan
from .process import Failure, write_atomically
from .toolchain import tuning_options
from .trials import LEAST_GAIN, Choices, Deadline, Nest, Rejected, Trials, nest_plans
from .workload import Workload, duration


def add_arguments(parser: argparse.ArgumentParser) -> None:
    workload.add_arguments(parser)
    parser.add_argument("--budget", type=positive, default=120, metavar="SECONDS",
                        help="time for the search; default: %(default)s")
    parser.add_argument("--rounds", type=positive, default=5,
                        help="runs that confirm each gain; default: %(default)s")
    parser.add_argument("--function", type=pattern, metavar="REGEX",
                        help="tune the nests of matching functions; default: the hot nests")
    parser.add_argument("-o", "--output", type=output_path, default="weft-tuning.yaml",
                        metavar="FILE", help="the file to write or update; default: %(default)s")
    parser.add_argument("--plot", type=image_path, default="weft-tune.png", metavar="FILE",
                        help="default: %(default)s")


class Search:
    """Climbs from plan to neighbouring plan, and saves each gain as soon as it is confirmed."""

    def __init__(self, trials: Trials, start: Choices, save: Callable[[Choices], None],
                 tick: Callable[[], None]) -> None:
        self.trials, self.save, self.tick = trials, save, tick
        self.program, self.best = trials.build(start)
        self.best_seconds = trials.seconds(self.program)
        self.seconds: dict[tuple[tuning_file.NestKey, Plan], float | None] = {}

    def plan_of(self, nest: Nest) -> Plan:
        return self.best.get(nest.key, nest.planned)

    def attempt(self, nest: Nest, plan: Plan) -> float | None:
        """Times the plan, and adopts it if it wins. None means that it was rejected."""
        if plan == self.plan_of(nest):
            return self.best_seconds
        if (nest.key, plan) not in self.seconds:
            self.seconds[nest.key, plan] = None
            try:
                self.seconds[nest.key, plan] = self._challenge(nest, plan)
            except Rejected as reason:
                self.trials.rejections[str(reason)] += 1
            self.tick()
        return self.seconds[nest.key, plan]

    def _challenge(self, nest: Nest, plan: Plan) -> float:
        program, choices = self.trials.build(self.best | {nest.key: plan})
        seconds = self.trials.seconds(program)
        if seconds * LEAST_GAIN < self.best_seconds:
            race = self.trials.race(program, self.program)
            seconds, self.best_seconds = race.challenger_seconds, race.holder_seconds
            if race.is_won:
                self.seconds[nest.key, self.plan_of(nest)] = self.best_seconds
                self.program, self.best, self.best_seconds = program, choices, seconds
                self.save(self.best)
        return seconds

    def rank(self, nests: Iterable[Nest], deadline: Deadline) -> list[Nest]:
        """The hot nests, hottest first: those whose plan makes a difference to the time."""
        effects = []
        for nest in sorted(nests, key=lambda nest: not nest.planned):
            before = self.best_seconds
            probe = () if self.plan_of(nest) else (plans.Step("tile"),)
            if deadline.seconds_left() and (after := self.attempt(nest, probe)):
                effects.append((max(after / before, before / after), nest))
        effects.sort(key=lambda pair: -pair[0])
        return [nest for place, (effect, nest) in enumerate(effects)
                if place == 0 or effect > LEAST_GAIN ** 2]

    def climb(self, nest: Nest, deadline: Deadline) -> None:
        """Tries one neighbour at least, and others until none is left or time is up."""
        while True:
            plan = self.plan_of(nest)
            untried = (other for other in candidates.neighbours(plan)
                       if other != plan and (nest.key, other) not in self.seconds)
            if (candidate := next(untried, None)) is None:
                return
            self.attempt(nest, candidate)
            if not deadline.seconds_left():
                return

    def draw_grid(self, nest: Nest, deadline: Deadline, path: Path) -> bool:
        """Searches and plots the two innermost tile sizes, adding tiles if the plan has none."""
        plan = self.plan_of(nest)
        if not candidates.tile_knobs(plan):
            tiled = candidates.with_open_step(plan, "tile")
            try:
                plan = self.trials.build(self.best | {nest.key: tiled})[1][nest.key]
            except Rejected:
                return False
        knobs = candidates.tile_knobs(plan)
        if len(knobs) < 2:
            return False
        first, second = sorted(knobs, key=lambda knob: knob.get(plan) > 1)[-2:]
        times: dict[tuple[int, int], float] = {}
        for other in candidates.tile_grid(plan, first, second):
            if (deadline.seconds_left() or not times) and (seconds := self.attempt(nest, other)):
                times[first.get(other), second.get(other)] = seconds
        if times:
            plots.draw_tile_times(times, (first.loop, second.loop), nest.label, path)
        return bool(times)


class Output:
    """The user's file. Entries for nests that this run does not see stay as they are."""

    def __init__(self, path: Path, builder: Builder) -> None:
        self.path, self.is_written = path, False
        self.applied: Choices = {}
        self.entries: tuning_file.Entries = {}
        if path.exists():
            for compiled in builder.compile_all(lambda unit: tuning_options(path)):
                self.applied |= nest_plans(compiled, "Tuned")
                print(compiled.warnings, end="")
            self.entries = tuning_file.read(path)

    def write(self, trials: Trials, choices: Choices) -> None:
        if self.path.exists() and choices == self.applied and not self.is_written:
            return
        if self.path.exists() and not self.is_written:
            # Rewriting loses a hand-edited file's comments.
            shutil.copyfile(self.path, f"{self.path}.bak")
        # An entry may call its function by a source name, which is a part of the symbol.
        kept = {key: entry for key, entry in self.entries.items() if not any(
            key.fingerprint == seen.fingerprint and key.function.split("::")[-1] in seen.function
            for seen in (*self.applied, *choices))}
        write_atomically(self.path, tuning_file.to_text(kept | trials.entries(choices)))
        self.is_written = True


def search_nests(args: argparse.Namespace, search: Search, deadline: Deadline) -> None:
    nests = [nest for nest in search.trials.nests.values()
             if not args.function or args.function.search(nest.key.function)]
    if len(nests) > 1 and not args.function:
        nests = search.rank(nests, deadline.share(0.3))
    if not nests:
        raise Failure("there is no nest to tune; `weft explain` says why")
    for place, nest in enumerate(nests):
        share = deadline.share(1 / (len(nests) - place))
        if place == 0:
            search.climb(nest, share.share(0.6))
            print(f"wrote {args.plot}" if search.draw_grid(nest, share, args.plot)
                  else f"no plot: {nest.label} cannot be tiled in two dimensions")
        search.climb(nest, share)


def report(search: Search, output: Output) -> None:
    """Has the winner race the planner's plans afresh, so that luck in the search counts for nil."""
    trials = search.trials
    print(f"timed {len(trials.timed)} builds", *(
        f"rejected {count} that {reason}" for reason, count in trials.rejections.items()), sep="; ")
    if search.best:
        race = trials.race(search.program, trials.default)
        tuned, default = race.challenger_seconds, race.holder_seconds
        if race.is_won:
            for key, plan in search.best.items():
                nest = trials.nests[key]
                print(f"{nest.label}\n  default: {plans.to_text(nest.planned)}\n"
                      f"  tuned:   {plans.to_text(plan)}")
            print(f"default {duration(default)}, tuned {duration(tuned)}: {default / tuned:.2f}x")
        else:
            search.best = {}
    if not search.best:
        print("No plan beat the planner's own.")
    output.write(trials, search.best)
    print(f"{'wrote' if output.is_written else 'kept'} {output.path}")


def main(args: argparse.Namespace, builder: Builder) -> int:
    from tqdm import tqdm
    output = Output(args.output, builder)
    trials = Trials(builder, Workload(args), args.rounds)
    deadline = Deadline(args.budget)
    start = {key: plan for key, plan in output.applied.items() if key in trials.nests}
    try:
        with tqdm(total=args.budget, desc="tuning", leave=False, disable=not sys.stderr.isatty(),
                  bar_format="{l_bar}{bar}| {n:.0f} of {total} s") as bar:
            def tick() -> None:
                bar.update(args.budget - deadline.seconds_left() - bar.n)

            search = Search(trials, start, lambda choices: output.write(trials, choices), tick)
            search_nests(args, search, deadline)
        report(search, output)
    except Rejected as reason:
        raise Failure(f"the plans in {args.output} {str(reason).lower()}") from reason
    except KeyboardInterrupt:
        print(f"{args.output} holds the best plans so far" if output.is_written
              else f"no gain was found yet, so {args.output} is untouched")
        raise
    return 0
