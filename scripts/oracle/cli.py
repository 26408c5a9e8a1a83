"""Check print<weft-deps> against the addresses that random small nests touch.

No dependence may be missed. In an affine nest none may be invented, and each distance and
direction must be right. Exits 1 on any fault.
"""
import argparse
import json
import re
import tempfile
from collections import Counter
from collections.abc import Iterator
from itertools import combinations_with_replacement
from pathlib import Path

from fuzz import process

from .nests import PREAMBLE, Access, Loop, Nest, Statement
from .truth import Json, Key, enumerate_dependences, find_faults

BATCH = 500
LIMIT_SECONDS = 600
TESTS = ["gcd", "banerjee", "isl"]
# LLVM's analysis needs rotated loops. Nothing here moves or deletes an access.
LLVM_PIPELINE = "function(mem2reg,loop(loop-rotate),print<da>)"
SAME_ITERATION = re.compile(r"\[[0= ]+(\|<)?\]")
PLUGIN = Path(__file__).resolve().parents[2] / "build/Weft.so"


def run(*command: object) -> str:
    result = process.run([str(word) for word in command], Path.cwd(), LIMIT_SECONDS)
    if result.status != 0:
        raise SystemExit(f"{command[0]} exited {result.status}: {result.stderr[-2000:]}")
    return result.stderr


def in_order(item: Loop | Statement) -> list[Access]:
    if isinstance(item, Statement):
        return item.accesses
    return [access for inner in item.body for access in in_order(inner)]


def count_proofs(nest: Nest, reports: list[Json], truth: set[Key],
                 llvm: str | None) -> Iterator[str]:
    """Names, for each independent pair, the tests that prove it so."""
    pairs = list(combinations_with_replacement(in_order(nest.root), 2))
    answers = re.findall(r"da analyze - (.*)", llvm or "")
    if llvm is not None and len(answers) != len(pairs):
        # Rotation has deleted a loop that never runs, so the answers cannot be matched up.
        return
    proofs = {frozenset(report["accesses"][pair[end]]["line"] for end in ("first", "second")):
              pair["test"] for report in reports for pair in report["independent"]}
    seen = {access["line"] for report in reports for access in report["accesses"]}
    dependent = {frozenset(key[:2]) for key in truth}
    for index, (one, other) in enumerate(pairs):
        lines = frozenset((one.line, other.line))
        if one.array != other.array or not (one.is_write or other.is_write) or not lines <= seen:
            continue
        # LLVM reports that a store meets itself in the same iteration, which is no dependence.
        is_cleared = llvm is not None and bool(
            answers[index] == "none!" or (one is other and SAME_ITERATION.search(answers[index])))
        if lines in dependent:
            yield from ["dependent", *["wrongly cleared by print<da>"] * is_cleared]
            continue
        yield from ["independent", *["print<da>"] * is_cleared]
        if lines in proofs:
            yield from TESTS[TESTS.index(proofs[lines]):]


def check_batch(seeds: range, args: argparse.Namespace, folder: Path, counts: Counter[str]) -> None:
    nests, lines = [Nest(seed) for seed in seeds], [PREAMBLE]
    for nest in nests:
        nest.write(lines)
    source, module = folder / "nests.c", folder / "nests.bc"
    source.write_text("\n".join(lines) + "\n")
    run(args.clang, "-O0", "-Xclang", "-disable-O0-optnone", "-gline-tables-only", "-w",
        "-emit-llvm", "-c", source, "-o", module)
    printed = run(args.opt, f"-load-pass-plugin={args.plugin}", "-disable-output", module,
                  f"-passes=mem2reg,print<weft-deps;json;stop={args.stop}>").splitlines()
    llvm: list[str | None] = [None] * len(nests)
    if args.compare:
        whole = run(args.opt, "-disable-output", f"-passes={LLVM_PIPELINE}", module)
        llvm = [*whole.split("Printing analysis")[1:]]
    for nest, text, answers in zip(nests, printed, llvm, strict=True):
        reports = json.loads(text)["nests"]
        if any("table" in text for report in reports for text in report["assumptions"]):
            # The answer is for some values of an entry of the table, perhaps not this one.
            counts.update(["nests", "skipped"])
            continue
        touches = list(nest.run(size=1 + nest.seed % 4))
        truth = enumerate_dependences(touches)
        counts.update(nests=1, affine=not nest.twist, dependences=len(truth),
                      refused=any(report["refused"] is not None for report in reports))
        if not nest.twist:
            counts.update(count_proofs(nest, reports, set(truth), answers))
        exactly = not nest.twist and args.stop == "isl"
        faults = list(find_faults(nest, reports, touches, truth, exactly))
        if faults:
            counts["faults"] += 1
            print(f"seed {nest.seed}:", *faults, sep="\n  ", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--plugin", type=Path, default=PLUGIN)
    parser.add_argument("--clang", default="clang-22")
    parser.add_argument("--opt", default="opt-22")
    parser.add_argument("--seed", type=int, default=0, help="of the first nest")
    parser.add_argument("--count", type=int, default=2000)
    parser.add_argument("--stop", choices=TESTS, default="isl", help="the last test of the cascade")
    parser.add_argument("--compare", action="store_true", help="also ask LLVM's print<da>")
    parser.add_argument("--show", action="store_true", help="print the first nest, and do no more")
    args = parser.parse_args()
    if args.show:
        lines = [PREAMBLE]
        Nest(args.seed).write(lines)
        print(*lines, sep="\n")
        return 0

    counts: Counter[str] = Counter()
    end = args.seed + args.count
    with tempfile.TemporaryDirectory() as folder:
        for first in range(args.seed, end, BATCH):
            check_batch(range(first, min(first + BATCH, end)), args, Path(folder), counts)
    totals = "nests", "affine", "refused", "skipped", "dependences", "faults"
    independent = counts["independent"]
    print(*(f"{counts[name]:d} {name}" for name in totals), sep=", ")
    print(f"pairs in affine nests: {counts['dependent']} dependent, {independent} independent")
    for test in TESTS + ["print<da>"] * args.compare:
        print(f"  proved by {test}: {counts[test]} ({counts[test] / max(independent, 1):.1%})")
    if args.compare:
        print(f"  wrongly cleared by print<da>: {counts['wrongly cleared by print<da>']}")
    return int(counts["faults"] > 0)
