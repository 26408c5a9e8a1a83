"""Triangular nests that update in place, and relaxations around a pivot."""

from ..kernel import Kernel
from ..sizes import M, N
from .idioms import Matrix, running


def substitution(k: Kernel) -> None:
    a, x = Matrix(k, N, N, "DIAGONAL"), Matrix(k, N, M)
    backward = k.chance(0.3)

    def others(i: str, solved: bool) -> tuple[str, str]:
        return ("n", f"{i} + 1") if solved == backward else (i, "0")

    if k.chance(0.3):
        with k.loop(N, down=backward) as h:
            with k.loop(M) as j:
                k.assign(x(h, j), k.math.divide(x(h, j), a(h, h)))
            with k.loop(*others(h, False)) as i, k.loop(M) as j:
                k.line(f"{x(i, j)} -= {k.math.multiply(a(i, h), x(h, j))};")
        return

    def solve(i: str, j: str) -> None:
        with running(k, x(i, j)) as total, k.loop(*others(i, True)) as h:
            k.line(f"{total} -= {k.math.multiply(a(i, h), x(h, j))};")
        if k.chance(0.7):
            k.assign(x(i, j), k.math.divide(x(i, j), a(i, i)))

    if k.chance(0.5):
        with k.loop(N, down=backward) as i, k.loop(M) as j:
            solve(i, j)
    else:
        with k.loop(M) as j, k.loop(N, down=backward) as i:
            solve(i, j)


def cholesky(k: Kernel) -> None:
    a = Matrix(k, N, N, "DIAGONAL")

    def reduce(i: str, j: str) -> None:
        with running(k, a(i, j)) as total, k.loop(j) as h:
            k.line(f"{total} -= {k.math.multiply(a(i, h), a(j, h))};")

    def below(i: str, j: str) -> None:
        reduce(i, j)
        k.assign(a(i, j), k.math.divide(a(i, j), a(j, j)))

    by_rows = k.chance(0.5)
    with k.loop(N) as d:
        if by_rows:
            with k.loop(d) as j:
                below(d, j)
        reduce(d, d)
        k.assign(a(d, d), k.math.root(a(d, d)))
        if not by_rows:
            with k.loop(N, f"{d} + 1") as i:
                below(i, d)


def elimination(k: Kernel) -> None:
    a = Matrix(k, N, N, "DIAGONAL")
    with k.loop(N) as d:
        rest = f"{d} + 1"
        if k.chance(0.3):
            pivot = k.position(d)
            with k.loop(N, rest) as i:
                k.line(f"if ({a(i, d)} > {a(pivot, d)}) {pivot} = {i};")
            with k.loop(N) as j:
                kept = k.scalar(a(d, j))
                k.assign(a(d, j), a(pivot, j))
                k.assign(a(pivot, j), kept)
        scale_first = k.chance(0.5)
        if scale_first:
            with k.loop(N, rest) as i:
                k.assign(a(i, d), k.math.divide(a(i, d), a(d, d)))
        with k.loop(N, rest) as i:
            if not scale_first:
                k.assign(a(i, d), k.math.divide(a(i, d), a(d, d)))
            with k.loop(N, rest) as j:
                k.line(f"{a(i, j)} -= {k.math.multiply(a(i, d), a(d, j))};")


def triangular_product(k: Kernel) -> None:
    a, b = Matrix(k, N, N), Matrix(k, N, M)
    out = b if k.chance(0.5) else Matrix(k, N, M)
    with k.loop(N) as i, k.loop(M) as j, running(k, out(i, j)) as total:
        with k.loop(N, f"{i} + {k.rng.randint(0, 1)}") as h:
            k.accumulate(total, k.math.multiply(a(h, i), b(h, j)))


def pivot_relaxation(k: Kernel) -> None:
    a, via = Matrix(k, N, N), Matrix(k, N, N) if k.chance(0.3) else None
    with k.loop(N) as h, k.nest(N, N) as (i, j):
        through = k.math.blend([a(i, h), a(h, j)])
        if via:
            with k.only_if(f"({k.math.test(a(i, h))}) && {through} < {a(i, j)}"):
                k.assign(a(i, j), through)
                k.assign(via(i, j), via(i, h))
            return
        k.assign(a(i, j), k.math.extreme(a(i, j), through) if k.chance(0.6)
                 else k.math.blend([a(i, j), through]))
