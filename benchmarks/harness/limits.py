"""A kernel's least time on one core: its work in limits.toml over the measured rates."""
import math
import tomllib
from dataclasses import dataclass
from pathlib import Path

from .cases import BENCHMARKS, KERNELS, PROGRAMS, Case, build, measure
from .toolchains import PLAIN

OPERATIONS = 12 << 22
# A rate that is measured too low raises every share, so rates get more rounds, and a clock that
# stops while other processes have the core.
ROUNDS = 3
CPU_CLOCK = "CASE_CLOCK=CLOCK_THREAD_CPUTIME_ID"


@dataclass(frozen=True)
class Work:
    """One table of limits.toml, which describes the fields."""
    bytes: float
    width: float = 8
    multiplies: float = 0
    others: float = 0
    divisions: float = 0
    chain: float = 0


@dataclass(frozen=True)
class Machine:
    """Rates are per second. Those of multiplies and operations count 8-byte lanes."""
    multiplies: float
    operations: float
    double_divisions: float
    float_divisions: float
    chained_additions: float
    memory_bytes: float
    cache_bytes: int


@dataclass(frozen=True)
class Limit:
    kind: str
    seconds: float


def read_work(sources: list[Path]) -> dict[Path, Work]:
    """Leaves out the sources that have no entry, and namesakes from other folders."""
    tables = tomllib.loads((BENCHMARKS / "limits.toml").read_text())
    return {source: Work(**{name: count if name == "width" else sum(map(math.prod, count))
                            for name, count in tables[source.stem].items()})
            for source in sources if source.stem in tables and source.resolve().parent == KERNELS}


def largest_cache_bytes() -> int:
    sizes = Path("/sys/devices/system/cpu/cpu0/cache").glob("index*/size")
    return max((int(size.read_text().strip("K\n")) << 10 for size in sizes), default=0)


def measure_machine(march: str) -> Machine:
    def rate(program: str, amount: int, *macros: str) -> float:
        flags = tuple(f"-D{macro}" for macro in (CPU_CLOCK, *macros))
        case = Case(PROGRAMS / "blas" / program, flags)
        entry = build(case, PLAIN, march)
        measure([entry], "large", ROUNDS)
        if entry.failed:
            raise SystemExit(f"cannot measure the machine's rates: {case.source} failed")
        return amount / entry.seconds

    def peak(*macros: str) -> float:
        return rate("peak.c", OPERATIONS, f"FLOP={2 * OPERATIONS}", *macros)

    cache_bytes = largest_cache_bytes()
    size = max(4 * cache_bytes, 256_000_000)
    return Machine(
        multiplies=peak(),
        # No kind of vector operation has more pipes than integer addition.
        operations=peak("ADD_INTEGERS", "ELEMENT=unsigned long long"),
        double_divisions=peak("DIVIDE"),
        float_divisions=peak("DIVIDE", "ELEMENT=float"),
        chained_additions=peak("ONE_CHAIN"),
        memory_bytes=max(rate("bandwidth.c", size, f"BYTES={size}", f"STREAMS={streams}")
                         for streams in (1, 4, 8)),
        cache_bytes=cache_bytes)


def find_limit(work: Work, machine: Machine) -> Limit:
    lanes = 8 / work.width
    divisions = machine.double_divisions if work.width == 8 else machine.float_divisions
    seconds = {
        "multiply": work.multiplies / lanes / machine.multiplies,
        "vector": (work.multiplies + work.others) / lanes / machine.operations,
        "divide": work.divisions / divisions,
        "chain": work.chain / machine.chained_additions,
        "memory": work.bytes / machine.memory_bytes if work.bytes > machine.cache_bytes else 0,
    }
    return Limit(*max(seconds.items(), key=lambda item: item[1]))
