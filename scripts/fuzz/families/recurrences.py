"""Recurrences along rows, and dynamic-programming tables."""

from ..arrays import Layout
from ..kernel import Kernel
from ..sizes import M, N, offset
from .idioms import Matrix, exchange, running


def row_filter(k: Kernel) -> None:
    x, y = Matrix(k, N, M), Matrix(k, N, M)
    order = k.rng.randint(1, 3)
    with k.loop(N) as i:
        if k.chance(0.5):
            state = [k.scalar(k.math.initial()) for _ in range(order)]
            with k.loop(M, down=k.chance(0.2)) as j:
                value = k.scalar(k.math.blend([x(i, j), *state]))
                for older, newer in zip(state, [*state[1:], value]):
                    k.assign(older, newer)
                k.assign(y(i, j), value)
            if k.chance(0.3):
                k.assign(k.array(N)(i), state[0])
        else:
            with k.loop(M, order) as j:
                past = [y(i, offset(j, -1 - age)) for age in range(order)]
                k.assign(y(i, j), k.math.blend([x(i, j), *past]))
        if k.chance(0.3):
            with k.loop(M, short=1, down=True) as j:
                k.line(f"{y(i, j)} -= {k.math.multiply(x(i, j), y(i, f'{j} + 1'))};")


def wavefront(k: Kernel) -> None:
    a = k.array(N, M)
    shifts = k.rng.sample([(-1, 0), (0, -1), (-1, -1), (-1, 1), (1, -1), (0, 1), (1, 0)],
                          k.rng.randint(1, 3))
    with k.nest(N, M, margin=1) as (i, j):
        terms = [a(offset(i, di), offset(j, dj)) for di, dj in [*shifts, (0, -1)]]
        k.assign(a(i, j), k.math.blend(terms))


def alignment(k: Kernel) -> None:
    if k.chance(0.6):
        k.use_signed_elements()
    table, x, y = k.array(N + 1, M + 1), k.array(N), k.array(M)
    if k.chance(0.5):
        with k.loop(M + 1) as j:
            k.assign(table(0, j), j)
    with k.loop(N + 1, 1) as i:
        if k.chance(0.5):
            k.assign(table(i, 0), i)
        with k.loop(M + 1, 1) as j:
            up, left = f"{i} - 1", f"{j} - 1"
            gap = k.scalar(f"{k.math.extreme(table(up, j), table(i, left))} + 1")
            match = k.scalar(f"{table(up, left)} + ({x(up)} < {y(left)})")
            k.assign(table(i, j), k.math.extreme(gap, match))
    if k.chance(0.5):
        k.live_out(table(N, M))


def rolling_rows(k: Kernel) -> None:
    """A table of which only the last row, or the last two, are kept."""
    k.restrict = False
    if k.layout.is_whole_object:
        k.layout = Layout.VECTOR if k.is_cpp else Layout.FIXED
    keeping = k.rng.choice(("in place", "swapped", "copied"))
    x, y, above = k.array(N), k.array(M), k.array(M + 1)
    row = above if keeping == "in place" else k.twin(above)
    row.field = above.field
    with k.loop(N) as i:
        corner = k.scalar(above(0))
        if k.chance(0.8):
            k.assign(row(0), k.math.blend([x(i), *[above(0)] * k.chance(0.3)]))
        with k.loop(M + 1, 1) as j:
            left = f"{j} - 1"
            up = k.scalar(above(j))
            diagonal = corner if row is above else above(left)
            k.assign(row(j), k.math.extreme(k.math.blend([up, row(left)]),
                                            k.math.blend([diagonal, x(i), y(left)])))
            k.assign(corner, up)
        if keeping == "swapped":
            exchange(k, above, row)
        elif keeping == "copied":
            with k.loop(M + 1) as j:
                k.assign(above(j), row(j))


def tridiagonal(k: Kernel) -> None:
    """Each row is swept forward into a work vector, and back out of it."""
    a, work = k.array(N, M + 1), k.array(M + 1)
    with k.loop(N) as i:
        if k.chance(0.9):
            k.assign(work(0), a(i, 0))
        with k.loop(M + 1, 1) as j:
            k.assign(work(j), k.math.blend([a(i, j), work(f"{j} - 1")]))
        k.assign(a(i, M), work(M))
        with k.loop(M, down=True) as j:
            k.assign(a(i, j), k.math.blend([work(j), a(i, f"{j} + 1")]))


def intervals(k: Kernel) -> None:
    """Each cell reads a whole row and column."""
    table = k.array(N, N)
    with k.loop(N, down=True) as i, k.loop(N, f"{i} + 1") as j:
        with running(k, table(i, j)) as best, k.loop(j, i) as h:
            split = k.math.blend([table(i, h), table(f"{h} + 1", j)])
            k.assign(best, k.math.extreme(best, split))
