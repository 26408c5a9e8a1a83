"""Counts a program's data accesses and misses in a simulated cache."""

import argparse
import re
import shutil
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from .process import Failure
from .workload import Workload


@dataclass(frozen=True)
class Cache:
    size_bytes: int
    ways: int
    line_bytes: int

    def __str__(self) -> str:
        return f"{self.size_bytes / 1024:g} KB, {self.ways}-way, {self.line_bytes}-byte lines"

    def option(self, name: str) -> str:
        return f"--{name}={self.size_bytes},{self.ways},{self.line_bytes}"


def cache(text: str) -> Cache:
    """Parses a geometry for argparse."""
    found = re.fullmatch(r"(\d+)([KM]?)B?,([1-9]\d*),([1-9]\d*)", text.upper().replace(" ", ""))
    if not found:
        raise argparse.ArgumentTypeError(f"needs SIZE,WAYS,LINE as in 32K,8,64, not '{text}'")
    result = Cache(int(found[1]) << {"": 0, "K": 10, "M": 20}[found[2]], int(found[3]),
                   int(found[4]))
    sets, rest = divmod(result.size_bytes, result.ways * result.line_bytes)
    if rest or sets.bit_count() != 1 or result.line_bytes.bit_count() != 1:
        raise argparse.ArgumentTypeError(
            f"Cachegrind needs powers of two for the line and for SIZE / (WAYS * LINE): '{text}'")
    return result


@dataclass(frozen=True)
class Counts:
    accesses: int
    misses: int
    last_level_misses: int

    @property
    def miss_rate(self) -> float:
        return self.misses / max(self.accesses, 1)


@dataclass(frozen=True)
class Simulator:
    first: Cache
    last: Cache
    functions: "re.Pattern[str] | None"

    def measure(self, work: Workload, program: Path, size: int, folder: Path) -> tuple[Counts, str]:
        """The counts, and the program's output."""
        if not shutil.which("valgrind"):
            raise Failure("cannot find valgrind; install it")
        folder.mkdir()
        wrapper = ["valgrind", "--tool=cachegrind", "--cache-sim=yes", "--trace-children=yes",
                   "--quiet", self.first.option("D1"), self.first.option("I1"),
                   self.last.option("LL"), f"--cachegrind-out-file={folder}/%p"]
        try:
            output = work.run(program, wrapper, size).output
        except Failure as failure:
            if "Illegal instruction" in str(failure):
                raise Failure(f"{failure}\nValgrind cannot run AVX-512; "
                              "build with -march=x86-64-v3") from None
            raise
        total = sum(map(self._read, folder.iterdir()), Counter[str]())
        if not total:
            raise Failure("no function that ran matches --function; it may have been inlined")
        return Counts(total["Dr"] + total["Dw"], total["D1mr"] + total["D1mw"],
                      total["DLmr"] + total["DLmw"]), output

    def _read(self, record: Path) -> Counter[str]:
        total = Counter[str]()
        events: list[str] = []
        counted = True
        for line in record.read_text(errors="replace").splitlines():
            if line.startswith("events:"):
                events = line.split()[1:]
            elif line.startswith("fn="):
                counted = not self.functions or bool(self.functions.search(line[3:]))
            elif counted and line[:1].isdigit():
                total.update(dict(zip(events, map(int, line.split()[1:]))))
        return total
