"""Runs the user's command on a build, and says how long it took and what it gave."""

import argparse
import difflib
import hashlib
import math
import re
import resource
import shlex
import time
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from .arguments import pattern
from .process import Failure, run

DIFFERENCE_LINES = 20


@dataclass(frozen=True)
class Result:
    seconds: float
    wall_seconds: float
    output: str


def add_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("running the program")
    group.add_argument("--run", default="{}", metavar="COMMAND",
                       help="the command to run, with {} for the program; default: {}")
    group.add_argument("--stdin", type=Path, metavar="FILE", help="the program's input")
    group.add_argument("--result", type=Path, action="append", default=[], metavar="FILE",
                       help="a file that the program writes, to compare as well as its output")
    group.add_argument("--ignore", type=pattern, action="append", default=[], metavar="REGEX",
                       help="output that may differ between runs")
    group.add_argument("--cpu-time", action="store_true",
                       help="compare CPU time, which a busy machine disturbs less")
    group.add_argument("--time", type=pattern, metavar="REGEX",
                       help="take the time from this pattern's first group in the output, in "
                            "seconds, and not from the clock")


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


class Workload:
    def __init__(self, args: argparse.Namespace) -> None:
        try:
            self.words = shlex.split(args.run)
        except ValueError as error:
            raise Failure(f"--run: {error}") from None
        if not any("{}" in word for word in self.words):
            raise Failure("--run needs {} where the program goes, as in --run '{} 1000'")
        self.clock = children_cpu_seconds if args.cpu_time else time.perf_counter
        self.stdin: Path | None = args.stdin
        self.result_files: list[Path] = args.result
        self.time: re.Pattern[str] | None = args.time
        self.ignored: list[re.Pattern[str]] = args.ignore + ([args.time] if args.time else [])

    def run(self, program: Path, wrapper: Sequence[str] = (), size: int | None = None,
            limit_seconds: float | None = None) -> Result:
        words = [word.replace("{size}", str(size)).replace("{}", str(program))
                 for word in self.words]
        written = [path.stat().st_mtime_ns if path.exists() else 0 for path in self.result_files]
        start, wall_start = self.clock(), time.perf_counter()
        output = run([*wrapper, *words], stdin=self.stdin, limit_seconds=limit_seconds).stdout
        seconds, wall_seconds = self.clock() - start, time.perf_counter() - wall_start
        seconds = self._reported_seconds(output) or seconds
        output = output.replace(str(program), "{}")
        for ignored in self.ignored:
            output = ignored.sub("", output)
        for path, before in zip(self.result_files, written):
            if not path.exists() or path.stat().st_mtime_ns == before:
                raise Failure(f"the program did not write {path}")
            output += f"\n{path}: SHA-256 {hashlib.sha256(path.read_bytes()).hexdigest()}"
        return Result(seconds, wall_seconds, output)

    def _reported_seconds(self, output: str) -> float | None:
        if not self.time:
            return None
        found = self.time.search(output)
        try:
            seconds = float(found[min(1, self.time.groups)]) if found else math.nan
        except (ValueError, TypeError):
            seconds = math.nan
        if not 0 < seconds < math.inf:
            raise Failure(f"--time finds no positive number in the output:\n{output[:500]}")
        return seconds

    def reference(self, program: Path) -> Result:
        """The result without Weft, which must be repeatable for a comparison to mean anything."""
        first, second = self.run(program), self.run(program)
        if first.output != second.output:
            raise Failure("the output differs between two runs without Weft; name the part that "
                          "varies with --ignore or --time\n"
                          + difference(first.output, second.output, "second run"))
        return min(first, second, key=lambda result: result.seconds)


def difference(expected: str, actual: str, label: str) -> str:
    lines = difflib.unified_diff(expected.split("\n"), actual.split("\n"), "without Weft", label,
                                 n=1, lineterm="")
    return "\n".join(islice(lines, DIFFERENCE_LINES))


def duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{seconds * 1e3:.3g} ms"
