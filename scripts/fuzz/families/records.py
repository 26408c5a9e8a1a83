"""Cells of several values: complex numbers with hand-written arithmetic, and image channels."""

from contextlib import ExitStack

from ..kernel import Kernel
from ..sizes import M, N, P, Size, offset
from .idioms import running


class Records:
    """A matrix whose cells have `parts` values each, in a third dimension or along its rows."""

    def __init__(self, k: Kernel, rows: Size, columns: Size, parts: int) -> None:
        self._parts = parts
        self._array = (k.array(rows, columns, parts) if k.chance(0.5)
                       else k.array(rows, columns * parts))

    def __call__(self, i: str, j: str, part: object) -> str:
        if self._array.rank == 3:
            return self._array(i, j, part)
        return self._array(i, f"{self._parts} * ({j}) + {part}")


def complex_product(k: Kernel) -> None:
    c, a, b = Records(k, N, M, 2), Records(k, N, P, 2), Records(k, P, M, 2)
    with ExitStack() as stack:
        if k.chance(0.5):
            i, j, h = stack.enter_context(k.nest(N, M, P, shuffle=0.9))
            real, imaginary = c(i, j, 0), c(i, j, 1)
        else:
            i, j = stack.enter_context(k.nest(N, M))
            real, imaginary = (stack.enter_context(running(k, c(i, j, part), reset=True))
                               for part in range(2))
            h = stack.enter_context(k.loop(P))

        def product(left: int, right: int) -> str:
            return k.math.multiply(a(i, h, left), b(h, j, right))

        k.line(f"{real} += {product(0, 0)} - {product(1, 1)};")
        k.line(f"{imaginary} += {product(0, 1)} + {product(1, 0)};")


def channels(k: Kernel) -> None:
    """A filter over each channel, sometimes in place, and sometimes mixing the channels."""
    parts = k.rng.randint(2, 4)
    source = Records(k, N, M, parts)
    target = source if k.chance(0.3) else Records(k, N, M, parts)
    shifts = [(k.rng.randint(-1, 1), k.rng.randint(-1, 1)) for _ in range(k.rng.randint(2, 4))]
    with k.nest(N, M, margin=1, shuffle=0.5) as (i, j):
        def filter_channel(part: object) -> None:
            terms = [source(offset(i, di), offset(j, dj),
                            k.rng.randrange(parts) if k.chance(0.1) else part) for di, dj in shifts]
            k.assign(target(i, j, part), k.math.blend(terms))

        if k.chance(0.5):
            with k.loop(parts) as index:
                filter_channel(index)
        else:
            for part in range(parts):
                filter_channel(part)
