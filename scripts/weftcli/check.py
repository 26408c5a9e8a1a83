"""Build a program with and without Weft, and compare its time and its output."""

import argparse
import sys

from . import workload
from .arguments import positive
from .build import Builder
from .process import Failure, progress
from .workload import Workload, difference, duration


def add_arguments(parser: argparse.ArgumentParser) -> None:
    workload.add_arguments(parser)
    parser.add_argument("--rounds", type=positive, default=3,
                        help="runs to take the best of; default: %(default)s")


def main(args: argparse.Namespace, builder: Builder) -> int:
    work = Workload(args)
    plain = builder.link(builder.compile_all(lambda unit: None))
    objects = builder.compile_all(lambda unit: [])
    optimized = builder.link(objects)
    print(*(compiled.warnings for compiled in objects), sep="", end="", file=sys.stderr)
    kinds = [remark.kind for compiled in objects for remark in compiled.remarks]
    print(f"nests: {kinds.count('Passed')} transformed, {kinds.count('Missed')} left alone")

    reference = work.reference(plain)
    before, after = [], []
    # The builds take turns, so that a busy spell hits both.
    for _ in progress(range(args.rounds), "running"):
        try:
            result = work.run(optimized)
        except Failure as failure:
            print(f"The program fails only with Weft: {failure}")
            return 1
        if result.output != reference.output:
            print("The output differs.")
            print(difference(reference.output, result.output, "with Weft"))
            return 1
        after.append(result.seconds)
        before.append(work.run(plain).seconds)
    print(f"without Weft: {duration(min(before))}\nwith Weft:    {duration(min(after))}\n"
          f"speed-up:     {min(before) / min(after):.2f}x")
    print("The output is the same." if reference.output
          else "The program printed nothing to compare; name the files it writes with --result.")
    return 0
