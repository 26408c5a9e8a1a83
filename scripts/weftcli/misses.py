"""Count cache misses against problem size: without Weft, with single steps, and with the plan."""

import argparse
import json
import shlex
from dataclasses import asdict, replace
from pathlib import Path

from . import plans, plots, workload
from .arguments import image_path, output_path, pattern, positives
from .build import Builder, Options
from .cachegrind import Counts, Simulator, cache
from .process import Failure, progress
from .workload import Workload

ORIGINAL, FULL_PLAN = "original", "full plan"
CLASSIC_STEPS = ["interchange", "tile", "array-copy"]


def variant(text: str) -> tuple[str, list[str]]:
    label, _, options = text.partition("=")
    if not label or not options.startswith("-") or label in (ORIGINAL, FULL_PLAN):
        raise argparse.ArgumentTypeError(
            f"needs a new label and Weft's options, as in 'tiled=-weft-steps=tile', not '{text}'")
    return label, shlex.split(options)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    workload.add_arguments(parser)
    parser.add_argument("--sizes", type=positives, default=[], metavar="N,N,...",
                        help="values for {size} in --run or in the compiler flags")
    parser.add_argument("--cache", type=cache, default="32K,8,64", metavar="SIZE,WAYS,LINE",
                        help="the first-level data cache; default: %(default)s")
    parser.add_argument("--last-cache", type=cache, default="8M,16,64", metavar="SIZE,WAYS,LINE",
                        help="default: %(default)s")
    parser.add_argument("--function", type=pattern, metavar="REGEX",
                        help="count only in matching functions; default: the whole program")
    parser.add_argument("--variant", type=variant, action="append", metavar="LABEL=OPTIONS",
                        help="a build to measure in place of the single steps")
    parser.add_argument("-o", "--plot", type=image_path, default="weft-misses.png", metavar="FILE",
                        help="default: %(default)s")
    parser.add_argument("--json", type=output_path, metavar="FILE", help="also write the figures")


def at_size(builder: Builder, size: int) -> Builder:
    """The builder for flags such as -DN={size}."""
    units = [replace(unit, flags=tuple(flag.replace("{size}", str(size)) for flag in unit.flags))
             for unit in builder.project.units]
    return builder.for_project(replace(builder.project, units=units))


def single_steps(builder: Builder, machine: list[str]) -> dict[str, Options]:
    """The classic steps and those of the plan, if the planner can use them alone."""
    def plans_with(options: list[str]) -> list[str]:
        return [remark.values["Plan"] for compiled in builder.compile_all(lambda unit: options)
                for remark in compiled.remarks if remark.kind == "Passed"]

    used = [step.name for plan in plans_with(machine) for step in plans.parse(plan)]
    # Without -weft-eager, a step that gains too little alone would just run the original.
    alone = {name: [*machine, f"-weft-steps={name}", "-weft-eager"]
             for name in CLASSIC_STEPS + used}
    return {name: options for name, options in alone.items() if plans_with(options)}


def build(builder: Builder, options: Options) -> Path:
    # Valgrind needs only symbols, and gives up on the DWARF 5 that clang writes.
    return builder.link(builder.compile_all(lambda unit: options), ["-Wl,--strip-debug"])


def main(args: argparse.Namespace, builder: Builder) -> int:
    work = Workload(args)
    words = [*work.words, *(flag for unit in builder.project.units for flag in unit.flags)]
    if any("{size}" in word for word in words) != bool(args.sizes):
        raise Failure("--sizes and {size} go together, as in --sizes 64,128 --run '{} {size}'")
    sizes = sorted(set(args.sizes)) or [1]
    simulator = Simulator(args.cache, args.last_cache, args.function)
    machine = [f"-weft-l1-bytes={args.cache.size_bytes}"]
    partial = ({label: machine + options for label, options in args.variant} if args.variant
               else single_steps(at_size(builder, sizes[-1]), machine))
    variants: dict[str, Options] = {ORIGINAL: None, **partial, FULL_PLAN: machine}

    counts: dict[str, dict[int, Counts]] = {label: {} for label in variants}
    outputs: dict[tuple[int, str], str] = {}
    for size, label in progress([(n, label) for n in sizes for label in variants], "simulating"):
        counts[label][size], outputs[size, label] = simulator.measure(
            work, build(at_size(builder, size), variants[label]), size,
            builder.scratch_path((size, label)))

    rows = [(size, label, counts[label][size], output == outputs[size, ORIGINAL])
            for (size, label), output in outputs.items()]
    width = max(map(len, variants))
    print(f"cache: {args.cache}\n{'size':>6}  {'build':{width}} {'accesses':>15} {'misses':>15} "
          f"{'miss rate':>9} {'last level':>13}  output")
    for size, label, row, is_same in rows:
        print(f"{size if args.sizes else '-':>6}  {label:{width}} {row.accesses:15,} "
              f"{row.misses:15,} {row.miss_rate:9.2%} {row.last_level_misses:13,}  "
              f"{'same' if is_same else 'DIFFERS'}")
    if args.json:
        args.json.write_text(json.dumps({"cache": asdict(args.cache), "rows": [
            {"size": size, "build": label, **asdict(row), "miss_rate": row.miss_rate,
             "same_output": is_same} for size, label, row, is_same in rows]}, indent=1) + "\n")
    plots.draw_misses(counts, f"Data cache of {args.cache}", args.plot)
    print(f"wrote {args.plot}")
    return int(not all(is_same for *_, is_same in rows))
