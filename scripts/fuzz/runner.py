"""Builds and runs a batch of programs with and without Weft, and pins failures on single seeds."""

import os
import re
import shutil
import signal
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from .builds import DRIVER_OBJECT, REMARKS_FILE, Build, Configuration, thread_variables
from .process import Finished, run
from .program import Program, write_sources
from .remarks import Remarks, parse_remarks
from .runs import MOST_RUNS


@dataclass(frozen=True)
class Failure:
    symptom: str  # The same for failures that probably share a cause.
    detail: str
    programs: Sequence[Program]  # What must be compiled together to see it.


@dataclass
class Outcome:
    program: Program
    configuration: Configuration
    failure: Failure | None = None
    remarks: Remarks = field(default_factory=Remarks)
    new_paths: set[int] = field(default_factory=set)  # The largest size of each run that took one.


@dataclass
class Trace:
    """What the driver said about one kernel."""

    hashes: list[str] = field(default_factory=list)
    death: str = ""
    new_paths: set[int] = field(default_factory=set)
    stderr: str = ""


class BuildError(Exception):
    def __init__(self, build: Build, finished: Finished) -> None:
        super().__init__(f"{build.executable} build {_diagnose(finished)}")
        self.detail = finished.stderr


def _diagnose(finished: Finished) -> str:
    if finished.status is None:
        return "hangs"
    # The most telling line first: an assertion, then Weft's innermost frame, then any error.
    for pattern in (r"Assertion .*", r"LLVM ERROR: .*", r"error in backend: .*", r"isl_\w+\.c:.*",
                    r"#\d+ 0x\w+ .*?(weft::[\w:]+)", r"error: .*", r"\S.*"):
        if found := re.search(pattern, finished.stderr):
            return "fails: " + re.sub(r"\b(k|0x)?\d\w*", "N", found[found.lastindex or 0])[:120]
    return f"fails with status {finished.status}"


def _death(status: int) -> str:
    code = os.waitstatus_to_exitcode(status)
    if code == -signal.SIGALRM:
        return "hangs"
    return f"dies of {signal.Signals(-code).name}" if code < 0 else f"exits with {code}"


def _execute(build: Build, configuration: Configuration, folder: Path, kernels: int
             ) -> list[dict[int, Trace]]:
    """Traces by seed, for each number of threads."""
    tools = configuration.tools
    for command in build.commands:
        finished = run(command, folder, tools.compile_seconds)
        if finished.status != 0:
            raise BuildError(build, finished)
    results: list[dict[int, Trace]] = []
    for threads in build.thread_counts:
        finished = run(tools.launch(build.executable), folder,
                       tools.run_seconds * (kernels + MOST_RUNS), thread_variables(threads))
        if finished.status != 0:
            raise BuildError(build, finished)
        traces: dict[int, Trace] = defaultdict(Trace)
        for seed, kind, rest in re.findall(r"^(\d+) (hash|died|new-path) (.*)$",
                                           finished.stdout + finished.stderr, re.MULTILINE):
            trace = traces[int(seed)]
            if kind == "hash":
                trace.hashes.append(rest)
            elif kind == "died":
                trace.death, trace.stderr = _death(int(rest)), finished.stderr
            else:
                trace.new_paths.add(int(rest))
        results.append(traces)
    return results


def _compare(expected: Trace, runs: Sequence[Trace]) -> tuple[str, str] | None:
    """The symptom and its detail."""
    if expected.death or not expected.hashes:
        return f"invalid program: without Weft it {expected.death or 'prints nothing'}", ""
    for actual in runs:
        if actual.death:
            at = expected.hashes[len(actual.hashes):] or ["exit"]
            return f"program {actual.death}", f"at {at[0].split()[0]}\n{actual.stderr}"
        if actual.hashes != expected.hashes:
            wrong = [line.split()[0] for line in expected.hashes if line not in actual.hashes]
            only_overlap = all(sizes.endswith("overlap") for sizes in wrong)
            return "wrong result" + " under overlap" * only_overlap, f"at {' '.join(wrong)}"
    return None


def _check(programs: Sequence[Program], configuration: Configuration, driver: Path
           ) -> list[Outcome]:
    """Tests the programs as one translation unit."""
    outcomes = [Outcome(program, configuration) for program in programs]
    with tempfile.TemporaryDirectory(dir=driver) as name:
        folder = Path(name)
        write_sources(programs, folder)
        for shared in (DRIVER_OBJECT, "driver.h"):
            shutil.copy(driver / shared, folder)
        try:
            tested = _execute(configuration.tested(programs), configuration, folder, len(programs))
            suspects = outcomes
            for baseline in (configuration.reference(), configuration.plain()):
                expected, = _execute(baseline, configuration, folder, len(programs))
                for outcome in suspects:
                    seed = outcome.program.seed
                    problem = _compare(expected[seed], [traces[seed] for traces in tested])
                    outcome.failure = Failure(*problem, programs) if problem else None
                suspects = [outcome for outcome in suspects if outcome.failure]
                if not suspects:
                    break
        except BuildError as error:
            for outcome in outcomes:
                outcome.failure = Failure(str(error), error.detail, programs)
            return outcomes
        record = folder / REMARKS_FILE
        remarks = parse_remarks(record.read_text(errors="replace") if record.exists() else "")
    for outcome in outcomes:
        outcome.remarks = remarks.get(outcome.program.seed, Remarks())
        outcome.new_paths = {size for traces in tested
                             for size in traces[outcome.program.seed].new_paths}
    return outcomes


def run_batch(programs: Sequence[Program], configuration: Configuration, driver: Path
              ) -> Iterator[Outcome]:
    """`driver` is a folder that holds the compiled driver."""
    outcomes = _check(programs, configuration, driver)
    failed = [outcome for outcome in outcomes if outcome.failure]
    yield from (outcome for outcome in outcomes if not outcome.failure)
    if len(programs) == 1:
        yield from failed
        return
    # One bad kernel fails the build for all of them, and then excuses the others.
    shared_fate = len(failed) == len(programs)
    explained = False
    for outcome in failed:
        alone, = _check([outcome.program], configuration, driver)
        explained = explained or alone.failure is not None
        excused = shared_fate and (explained or outcome is not failed[-1])
        yield alone if alone.failure or excused else outcome
