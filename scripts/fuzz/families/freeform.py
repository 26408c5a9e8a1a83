"""Nests of no particular shape. Arrays grow to fit the range of every subscript."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..arrays import Array
from ..kernel import Kernel
from ..sizes import M, N, P, Size, as_size, offset

MAX_INDEX_ARRAYS = 3


@dataclass(frozen=True)
class Index:
    """An open loop's index, which is at least `least` and below `end`."""

    name: str
    least: int
    end: Size


class Freeform:
    def __init__(self, k: Kernel, depths: Sequence[int] = (1, 2, 2, 2, 2, 3, 3, 3, 4)) -> None:
        self.k, self.rng = k, k.rng
        self.depth = k.rng.choice(depths)
        # The rate of unusual choices. Most nests have none, so that they can be transformed.
        self.oddness = k.rng.choice((0.0, 0.0, 0.08, 0.08, 0.25))
        self.sizes = [k.rng.choice((N, M, P)) for _ in range(self.depth)]
        self.open: list[Index] = []
        self.scalars: list[str] = []
        self.index_arrays = 0
        # Each array has its usual loop levels, which gives reuse and short dependences.
        self.operands: list[tuple[Array, list[int]]] = []
        for _ in range(k.rng.randint(2, 5)):
            rank = min(self.depth, k.rng.choice((1, 2, 2, 2, 3)))
            self.operands.append((k.array(*[0] * rank), k.rng.sample(range(self.depth), rank)))
        self.outputs = self.operands[:k.rng.randint(1, 2)]

    def odd(self, factor: float = 1) -> bool:
        return self.k.chance(self.oddness * factor)

    def subscript(self, level: int) -> tuple[str, Size]:
        """An expression that is never negative, and a bound that it stays below."""
        i = self.open[level] if level < len(self.open) else self.rng.choice(self.open)
        if not self.odd():
            shift = self.rng.randint(-i.least, 2) if self.k.chance(0.25) else 0
            return offset(i.name, shift), i.end + shift
        if self.index_arrays < MAX_INDEX_ARRAYS and self.k.chance(0.2):
            self.index_arrays += 1
            return self.k.indices(i.end)(i.name), i.end.cover(0)
        j, c = self.rng.choice(self.open), self.rng.randint(2, 3)
        return self.rng.choice([
            (j.name, j.end),
            (f"{i.name} + {j.name}", i.end + j.end + -1),
            (f"{i.name} - {j.name} + {j.end + -1}", i.end + j.end + -1),
            (f"{c} * {i.name}", i.end * c + (1 - c)),
            (f"{c} * {i.name} + {j.name}", i.end * c + j.end + -c),
            (f"{i.end + -1} - {i.name}", i.end),
            (f"{i.name} / {c}", i.end),
            (f"{i.name} % {c}", as_size(c)),
            (str(c - 2), as_size(c - 1))])

    def access(self, written: bool = False) -> str:
        array, levels = self.rng.choice(self.outputs if written else self.operands)
        subscripts = [self.subscript(level) for level in levels]
        array.extents = [extent.cover(end) for extent, (_, end) in zip(array.extents, subscripts)]
        return array(*(text for text, _ in subscripts))

    def value(self, depth: int = 2) -> str:
        math = self.k.math
        if depth and self.k.chance(0.65):
            return math.combine(self.value(depth - 1), self.value(depth - 1))
        if self.scalars and self.k.chance(0.2):
            return self.rng.choice(self.scalars)
        if self.odd(0.5):
            return self.rng.choice((
                f"({math.element.name})({self.rng.choice(self.open).name} & 1)",
                math.root(self.access()), math.call(self.access()),
                f"({self.condition()} ? {self.access()} : 0)"))
        return self.access()

    def condition(self) -> str:
        i, j = (self.rng.choice(self.open).name for _ in range(2))
        if self.k.chance(0.4):
            return self.k.math.test(self.access())
        return self.rng.choice((f"{i} <= {j}", f"{i} != {j} + 1", f"{i} + {j} < n", f"{i} > 2",
                                f"{i} == 0", f"({i} + {j}) % 2 == 0"))

    def statement(self) -> None:
        k = self.k
        with k.only_if(self.condition() if self.odd() or k.chance(0.04) else ""):
            to_scalar = self.scalars and k.chance(0.5)
            target = self.rng.choice(self.scalars) if to_scalar else self.access(written=True)
            if k.chance(0.5):
                k.accumulate(target, k.math.multiply(self.value(1), k.math.constant()))
            else:
                k.assign(target, self.value())

    def loop(self) -> None:
        k = self.k
        size = self.sizes[len(self.open)]
        least, short = self.rng.choice(((0, 0), (0, 0), (0, 0), (1, 0), (1, 1), (2, 1)))
        start, stop = str(least), str(size)
        if self.open and (self.odd() or k.chance(0.12)):
            outer = self.rng.choice(self.open)
            i, band = outer.name, self.rng.randint(1, 9)
            start, stop, size = self.rng.choice([
                (i, stop, size), (f"{i} + 1", stop, size),
                (start, i, outer.end.cover(0)), (start, f"{i} + 1", outer.end.cover(0)),
                (f"({i} > {band} ? {i} - {band} : 0)", f"MIN({i} + {band}, {size})", size)])
            least = least if start == str(least) else 0
        elif self.odd(0.5):
            size = as_size(self.rng.choice((3, 8, 17, 32)))
            stop = str(size)
        with k.loop(stop, start, short=short, step=self.rng.randint(2, 3) if self.odd() else 1,
                    down=self.odd() or k.chance(0.04), within=size) as name:
            self.open.append(Index(name, least, size + -short))
            self.body()
            self.open.pop()

    def body(self) -> None:
        k = self.k
        if len(self.open) == self.depth:
            for _ in range(self.rng.choice((1, 1, 1, 2, 2, 3))):
                self.statement()
            return
        private = k.chance(0.2)
        if private:
            self.scalars.append(k.scalar(self.access() if k.chance(0.5) else "0"))
        if k.chance(0.15):
            self.statement()
        for _ in range(1 + k.chance(0.2)):
            self.loop()
        if k.chance(0.15):
            self.statement()
        if private:
            k.assign(self.access(written=True), self.scalars.pop())


def freeform(k: Kernel) -> None:
    write_nests(Freeform(k))


def write_nests(builder: Freeform) -> None:
    k = builder.k
    if k.chance(0.15):
        builder.scalars.append(k.scalar(k.math.initial()))
    for _ in range(1 + k.chance(0.25)):
        builder.loop()
    for carried in builder.scalars:
        k.live_out(carried)
