"""Shallow freeform nests that are dense in what a model or a register tile can get wrong: thin
domains, guarded reads, narrow and shifted integers, flags, and scalars that trade values."""

from ..kernel import Kernel
from ..sizes import Size, as_size
from .freeform import Freeform, write_nests


class Corners(Freeform):
    def __init__(self, k: Kernel) -> None:
        super().__init__(k, depths=(2, 2, 2, 3))
        self.oddness = 0.05
        self.bends = k.rng.choice((0.0, 0.03, 0.15))  # The rate of subscripts that are not affine.
        self.flags: list[str] = []

    def signed(self) -> str:
        return f"(int){self.rng.choice(self.open).name}"

    def subscript(self, level: int) -> tuple[str, Size]:
        if not self.k.chance(self.bends):
            return super().subscript(level)
        i, j = self.rng.choice(self.open), self.rng.choice(self.open)
        return self.rng.choice([
            (f"(unsigned char)({i.name} + {j.name})", as_size(256)),
            (f"(({i.name} + 1) & 3)", as_size(4)),
            (f"({i.name} >> 1)", i.end),
            (f"MIN({i.name}, {j.name})", i.end),
            (f"MIN({i.name} + 1, {i.end + -1})", i.end),
            (f"({i.name} + {self.rng.choice((1, i.end + -1))}) % {i.end}", i.end),
            (f"({i.name} > 0 ? {i.name} - 1 : 0)", i.end)])

    def condition(self) -> str:
        if self.flags and self.k.chance(0.3):
            return self.rng.choice(self.flags)
        if self.k.chance(0.3):
            return super().condition()
        i, j, c = self.signed(), self.signed(), self.rng.randint(1, 5)
        return self.rng.choice((
            f"{i} < {c}", f"{i} == {c}", f"{i} == {j}", f"{i} + {c} >= (int)m", f"{i} == (int)t",
            f"(unsigned)({i} - {j}) < {c}u", f"(unsigned)(({i} - {j}) >> 1) < (unsigned)t",
            f"({i} - {j}) / {c} > 0", f"({i} - {c}) % 3 == -1", f"(signed char)({i} * 3) > 0",
            f"{i} > {c} && {j} < (int)p", f"{i} < {c} || {j} > (int)t", "p > 8"))

    def guarded_read(self) -> str:
        """A read that would lie before its array, were it not for its condition."""
        array, levels = self.rng.choice(self.operands)
        indices = [self.open[min(level, len(self.open) - 1)] for level in levels]
        array.extents = [extent.cover(i.end) for extent, i in zip(array.extents, indices)]
        moved, by = self.rng.choice(indices).name, self.rng.choice(("1", "3", "t"))
        cell = array.spell(*(f"{i.name} - {by}" if i.name == moved else i.name for i in indices))
        return f"({moved} >= {by} ? {cell} : {self.k.math.initial()})"

    def value(self, depth: int = 1) -> str:
        return self.guarded_read() if self.k.chance(0.08) else super().value(min(depth, 1))

    def statement(self) -> None:
        k = self.k
        if self.flags and k.chance(0.3):
            flag = self.rng.choice(self.flags)
            k.assign(flag, f"{flag} {self.rng.choice(('||', '!='))} "
                           f"(_Bool)({k.math.test(self.access())})")
        elif self.scalars and k.chance(0.3):
            held = self.rng.choice(self.scalars)
            old = k.scalar(held)
            k.assign(held, self.value())
            k.assign(self.access(written=True), k.math.combine(old, self.value(0)))
        else:
            with k.only_if(self.condition() if k.chance(0.3) else ""):
                super().statement()

    def body(self) -> None:
        k = self.k
        flagged = len(self.open) < self.depth and k.chance(0.15)
        if flagged:
            self.flags.append(k.scalar(0, "_Bool"))
        with k.only_if(self.condition() if k.chance(0.15) else ""):
            super().body()
        if flagged:
            with k.only_if(self.flags.pop()):
                k.assign(self.access(written=True), self.value())


def corners(k: Kernel) -> None:
    write_nests(Corners(k))
