"""Tests Weft on generated loop nests, against plain clang.

A seed fixes a program, and also its mode and flags for given --mode, --march and --optimized
options, so "--seed N --count 1" repeats a failure. The exit status is 1 after any difference, crash
or hang.

modes (all but the last are the default):
  planner         clang with the plugin
  eager           the same with -weft-eager
  small-caches    eager, with caches so small that small sizes cross tile edges
  steps           random pipelines of single steps, through opt
  threads         eager with -weft-parallel, on 1, 2, 3 and 8 threads
  threaded-steps  steps that end in weft-parallelize, on the same threads, at sizes to 40
  sanitize        no plugin: checks the programs themselves for undefined behaviour
"""

import argparse
import os
import shlex
import shutil
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from pathlib import Path
from threading import Event, Lock

from . import reproducers
from .builds import DEFAULT_MODES, DRIVER_SOURCES, MODES, Configuration, Toolchain, host_targets
from .process import run
from .program import BATCH, generate, kernels_text
from .report import Report
from .runner import Outcome, run_batch

BUILD = Path(__file__).resolve().parents[2] / "build"
PROGRESS_EVERY = 1000


def _positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def _share(text: str) -> float:
    if not 0 <= float(text) <= 1:
        raise argparse.ArgumentTypeError("must be from 0 to 1")
    return float(text)


def _tool(text: str) -> list[str]:
    """A command that works from any folder."""
    name, *arguments = shlex.split(text)
    return [os.path.abspath(name) if os.sep in name else name, *arguments]


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("--plugin", type=Path, default=BUILD / "Weft.so", help="default: build/Weft.so")
    add("--seed", type=int, default=0, help="the first seed (default: 0)")
    add("--count", type=_positive, default=500, help="programs to test (default: 500)")
    add("--jobs", type=_positive, default=os.cpu_count() or 1, help="default: one a core")
    add("--mode", nargs="+", choices=MODES, default=list(DEFAULT_MODES), metavar="MODE",
        help="modes to draw from")
    add("--march", nargs="+", default=host_targets(),
        help="targets to draw from (default: those that this host runs)")
    add("--optimized", type=_share, default=0.1, metavar="SHARE",
        help="the share that LLVM optimizes after Weft, at twice the cost (default: 0.1)")
    add("--every-step", action="store_true",
        help="fail unless each step is in a program that took a new path")
    add("--min-transformed", type=_share, default=0.0, metavar="SHARE",
        help="fail if a smaller share, from 0 to 1, is transformed")
    add("--max-failures", type=_positive, default=20, metavar="N",
        help="stop after this many (default: 20)")
    add("--output", type=Path, default=BUILD / "differential", metavar="FOLDER",
        help="where failures are saved (default: build/differential)")
    add("--reduce", type=_positive, nargs="?", const=600, metavar="SECONDS",
        help="shrink one failure of each symptom with cvise (default: 600 s each)")
    add("--show", action="store_true", help="print the kernels, and test nothing")
    add("--cc", type=_tool, default="clang-22", help="default: clang-22")
    add("--opt", type=_tool, default="opt-22", help="default: opt-22")
    add("--emulator", type=_tool, default=[], help="runs the programs, for a cross compiler")
    add("--cflags", type=shlex.split, default=[], help="more flags for clang: --cflags='-g'")
    add("--weft-flags", type=shlex.split, default=[], metavar="FLAGS",
        help="more options for Weft, without -mllvm")
    add("--compile-timeout", type=_positive, default=120, metavar="SECONDS",
        help=f"for one command, on up to {BATCH} kernels (default: 120)")
    add("--run-timeout", type=_positive, default=20, metavar="SECONDS",
        help="for one run of a kernel (default: 20)")
    options = parser.parse_args()
    if options.seed < 0:
        parser.error("--seed must not be negative")
    if not options.show:
        if options.mode != ["sanitize"] and not options.plugin.is_file():
            parser.error(f"no plugin at {options.plugin}; run scripts/build or pass --plugin")
        for tool in [options.cc[0], options.opt[0], *options.emulator[:1],
                     *["cvise"] * bool(options.reduce)]:
            if not shutil.which(tool):
                parser.error(f"{tool} is not installed")
    return options


def _folder(options: argparse.Namespace, outcome: Outcome) -> Path:
    return Path(options.output).resolve() / f"{outcome.program.seed}-{outcome.configuration.mode}"


def _test(options: argparse.Namespace, seeds: range, tools: Toolchain, driver: Path) -> Report:
    report, lock, stop = Report(), Lock(), Event()

    def record(outcome: Outcome) -> None:
        report.add(outcome)
        if outcome.failure:
            folder = _folder(options, outcome)
            reproducers.save(outcome.failure, outcome.configuration, folder)
            print(f"FAIL seed {outcome.program.seed} ({outcome.program.family}): "
                  f"{outcome.failure.symptom}\n  {folder / reproducers.SCRIPT}", flush=True)
        if report.failed >= options.max_failures:
            print(f"Stopping after {report.failed} failures")
            stop.set()
        elif report.programs % PROGRESS_EVERY == 0 and report.programs < len(seeds):
            print(report.progress(), flush=True)

    def work(number: int, batch: list[int]) -> None:
        configuration = Configuration(tools, number, options.mode, options.march, options.optimized)
        programs = [generate(seed, configuration.only_small) for seed in batch]
        for outcome in run_batch(programs, configuration, driver):
            with lock:
                if not stop.is_set():
                    record(outcome)
            if stop.is_set():
                return

    with ThreadPoolExecutor(options.jobs) as pool:
        try:
            for future in [pool.submit(work, number, list(batch))
                           for number, batch in groupby(seeds, lambda seed: seed // BATCH)]:
                future.result()
                if stop.is_set():
                    break
        finally:
            stop.set()
            pool.shutdown(cancel_futures=True)
    return report


def main() -> int:
    options = _parse_arguments()
    seeds = range(options.seed, options.seed + options.count)
    if options.show:
        print(kernels_text([generate(seed) for seed in seeds]))
        return 0
    tools = Toolchain(options.cc, options.opt, options.plugin.resolve(), options.cflags,
                      options.weft_flags, options.compile_timeout, options.run_timeout,
                      options.emulator)
    started = time.monotonic()
    with tempfile.TemporaryDirectory(prefix="weft-differential-") as name:
        driver = Path(name)
        for source in DRIVER_SOURCES:
            shutil.copy(source, driver)
        compiled = run(tools.driver(), driver, tools.compile_seconds)
        if compiled.status != 0:
            sys.exit(f"cannot compile the driver:\n{compiled.stderr}")
        report = _test(options, seeds, tools, driver)
    print(*report.lines(), f"Took {time.monotonic() - started:.0f} s", sep="\n", flush=True)
    if options.reduce:
        for outcomes in report.failures.values():
            smallest = min(outcomes, key=lambda outcome: len(outcome.program.kernel))
            folder = _folder(options, smallest)
            result = reproducers.reduce(smallest.configuration, folder, options.reduce,
                                        options.jobs)
            print(f"{folder}: {result}", flush=True)
    too_few = report.transformed < options.min_transformed * report.programs
    if too_few:
        print(f"FAIL: under {options.min_transformed:.0%} of the programs were transformed")
    unreached = report.unreached_steps() if options.every_step else []
    if unreached:
        print(f"FAIL: no program took a new path with {', '.join(unreached)}")
    print(f"{report.programs - report.failed} passed, {report.failed} failed")
    return int(report.failed > 0 or too_few or bool(unreached))
