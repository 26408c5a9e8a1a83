"""Chooses the sizes that a kernel runs at, and which of its arguments overlap."""

from dataclasses import dataclass
from itertools import permutations
from math import prod

from .arithmetic import INT
from .arrays import Layout
from .kernel import Kernel
from .sizes import NAMES

MAX_ITERATIONS = 1_100_000
MAX_ELEMENTS = 120_000
MOST_RUNS = 13
SMALL_SIZES = range(5, 41)


@dataclass(frozen=True)
class Run:
    sizes: tuple[int, ...]
    overlap: bool = False
    pair: tuple[int, int] = (0, 0)

    def table_entry(self) -> str:
        """A `struct run` of driver.h."""
        sizes = ", ".join(map(str, self.sizes))
        return f"{{{{{sizes}}}, {int(self.overlap)}, {self.pair[0]}, {self.pair[1]}}}"


def _affordable(k: Kernel, sizes: list[int]) -> bool:
    iterations = sum(prod(loop.trips.at(sizes) for loop in chain) for chain in k.chains)
    elements = sum(prod(extent.at(sizes) for extent in array.extents) for array in k.arrays)
    return iterations <= MAX_ITERATIONS and elements <= MAX_ELEMENTS


def _draw(k: Kernel, least: int, most: int) -> tuple[int, ...]:
    """Sizes in a range, shrunk to keep the work small. One of them shrinks only if it must."""
    rng = k.rng
    sizes = [rng.randint(least, most) for _ in NAMES]
    if k.chance(0.2):
        sizes = [1 << size.bit_length() >> 1 for size in sizes]  # Tiles divide these exactly.
    sizes[-1] = min(sizes[-1], rng.randint(3, 24))  # Time steps and filter taps.
    spared = rng.randrange(len(NAMES) - 1)
    while not _affordable(k, sizes) and max(sizes) > 3:
        others = [d for d, size in enumerate(sizes) if d != spared and size > 3]
        shrunk = rng.choice(others) if others and not k.chance(0.1) else spared
        sizes[shrunk] -= sizes[shrunk] // 4
    return tuple(sizes)


def _square(k: Kernel) -> tuple[int, ...]:
    """Equal sizes, in the range where the planner's thresholds choose between versions."""
    side = k.rng.randint(5, 40)
    return _draw(k, side, side)


def plan_runs(k: Kernel, constant_sizes: bool) -> list[Run]:
    largest = k.index_type.largest_size
    if constant_sizes:
        overlapping = _draw(k, 4, k.rng.choice((40, largest)))
        shapes = [overlapping]
    else:
        overlapping = _draw(k, 5, 40)
        # A variable-length array may not be empty.
        least = int(k.layout == Layout.VLA)
        one_short = list(overlapping)
        one_short[k.rng.randrange(len(NAMES))] = k.rng.randint(least, 1)
        shapes = [(least,) * len(NAMES), (1,) * len(NAMES), tuple(one_short), _draw(k, 2, 9),
                  _draw(k, 5, 16), _draw(k, 8, 24), _draw(k, 17, 40), _square(k),
                  _draw(k, 41, 99), _draw(k, 100, largest)]
    runs = [Run(sizes) for sizes in shapes]
    if k.may_overlap and not k.layout.is_whole_object:
        pairs = [(i, j) for (i, a), (j, b) in permutations(enumerate(k.arrays), 2)
                 if a.element == b.element != INT]
        if pairs or any(array.has_row_pointers for array in k.arrays):
            runs += [Run(overlapping, True, k.rng.choice(pairs or [(0, 0)])) for _ in range(3)]
    return runs
