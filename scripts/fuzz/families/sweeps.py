"""Passes over matrices: pipelines, statistics, transposes and indirect rows."""

from ..arrays import Layout
from ..kernel import Kernel
from ..sizes import M, N, P, offset
from .idioms import Matrix, along, running


def pipeline(k: Kernel) -> None:
    """Neighbouring nests, each of which reads what earlier ones wrote."""
    arrays = [k.array(N, M)]
    for _ in range(k.rng.randint(2, 4)):
        source, other = arrays[-1], k.rng.choice(arrays)
        target = k.rng.choice(arrays) if k.chance(0.2) else k.array(N, M)
        arrays.append(target)
        if k.chance(0.6 if k.is_cpp else 0.3):
            with k.loop(N) as i, along(k, M, [(target, i), (source, i), (other, i)]) as (z, x, y):
                k.assign(z, k.math.combine(x, y))
            continue
        with k.nest(N, M, margin=1, shuffle=0.1) as at:
            terms = [source(*(offset(i, k.rng.randint(-1, 1)) for i in at)) for _ in range(2)]
            k.assign(target(*at), k.math.blend([*terms, other(*at)]))


def work_array(k: Kernel) -> None:
    """Each row goes through one scratch vector; sometimes a value survives to the next row."""
    a, b, c, work = k.array(N, M), Matrix(k, M, P), k.array(N, P), k.array(M + 1)
    with k.loop(N) as i:
        start, stop = k.rng.choice([("0", "m")] * 5 + [("1", "m"), (i, "m"), ("0", f"MIN({i}, m)")])
        with k.loop(stop, start, within=M) as j:
            with k.only_if(k.math.test(a(i, j)) if k.chance(0.1) else ""):
                k.assign(work(j), k.math.blend([a(i, j), *[work(j)] * k.chance(0.1)]))
        with k.loop(P) as column, running(k, c(i, column), reset=k.chance(0.5)) as total:
            with k.loop(M) as j:
                held = work(offset(j, int(k.chance(0.1))))
                k.accumulate(total, k.math.combine(held, b(j, column)))


def matrix_vector(k: Kernel) -> None:
    a = Matrix(k, N, M)
    vectors = (k.array(N), k.array(M))
    for _ in range(k.rng.randint(1, 3)):
        order = k.rng.choice((1, -1))
        outer, inner = (N, M)[::order]
        y, x = vectors[::order]
        if k.chance(0.5):
            y = k.array(outer)
        with k.loop(outer) as i:
            with running(k, y(i), reset=k.chance(0.5)) as total, k.loop(inner) as j:
                k.accumulate(total, k.math.combine(a(*(i, j)[::order]), x(j)))
            if k.chance(0.25):
                with k.loop(inner) as j:
                    k.line(f"{a(*(i, j)[::order])} -= {k.math.multiply(y(i), k.math.constant())};")


def transpose(k: Kernel) -> None:
    if k.chance(0.25):
        a = k.array(N, N)
        with k.loop(N) as i, k.loop(i) as j:
            kept = k.scalar(a(i, j))
            k.assign(a(i, j), a(j, i))
            k.assign(a(j, i), kept)
        return
    sizes = (N, M, P)[:k.rng.choice((2, 2, 3))]
    axes = k.rng.choice(([2, 0, 1], [0, 2, 1], [2, 1, 0])) if len(sizes) == 3 else [1, 0]
    source, target = k.array(*sizes), k.array(*(sizes[axis] for axis in axes))
    with k.nest(*sizes) as at:
        cell = target(*(at[axis] for axis in axes))
        k.assign(cell, k.math.combine(cell, source(*at)) if k.chance(0.3) else source(*at))


def indirect(k: Kernel) -> None:
    """A product in which one subscript goes through an index array, or is a remainder."""
    c, a, b = k.array(N, M), k.array(P, N), k.array(P, M)
    with k.nest(N, M, P, shuffle=0.7) as (i, j, h):
        subscripts = [i, j, h, i, h, j]
        place = k.rng.randrange(len(subscripts))
        size = (N, M, P, N, P, M)[place]
        if k.chance(0.3):
            product = f"(unsigned){subscripts[place]} * (unsigned){h}"
            subscripts[place] = f"({product} % (unsigned){size})"
        else:
            subscripts[place] = k.indices(size)(subscripts[place])
        k.accumulate(c(*subscripts[:2]), k.math.combine(a(*subscripts[2:4]), b(*subscripts[4:])))


def sparse_rows(k: Kernel) -> None:
    """Inner bounds that are read from an array."""
    starts, columns = k.indices(N + 1), k.indices(N)
    values, x, y = k.array(N), k.array(N, M), k.array(N, M)
    with k.nest(N, M) as (i, j), running(k, y(i, j), reset=True) as total:
        with k.loop(starts(f"{i} + 1"), starts(i)) as h:
            k.accumulate(total, k.math.multiply(values(h), x(columns(h), j)))


def totals(k: Kernel) -> None:
    """A sweep that folds its changes into one value, or one for each row, as a residual does."""
    a, b = k.array(N, M), Matrix(k, N, M)
    per_row = k.chance(0.3)
    out = k.array(N if per_row else 1)
    whole = "" if per_row else k.scalar(k.rng.choice(("0", out(0))))
    with k.nest(N, M, margin=1) as (i, j):
        total, old = whole or out(i), k.scalar(a(i, j))
        new = k.scalar(k.math.blend([b(i, j), a(i, offset(j, -k.rng.randint(0, 1))),
                                     a(offset(i, -k.rng.randint(0, 1)), j)]))
        step = k.scalar(f"{new} - {old}")
        if k.chance(0.7):
            k.assign(a(i, j), k.rng.choice((new, k.math.blend([old, step]))))
        change = k.scalar(k.math.magnitude(step))
        if k.chance(0.5):
            k.line(k.rng.choice((f"if ({change} > {total}) {total} = {change};",
                                 f"{total} = {k.math.extreme(change, total)};")))
        else:
            k.accumulate(total, change)
    if whole:
        k.assign(out(0), whole)


def blocks(k: Kernel) -> None:
    """The left halves of two matrices, in bands of rows. The driver may put them side by side."""
    if not k.is_cpp:
        k.layout = Layout.LEADING
    band = k.rng.choice((1, 1, 2, 3))
    a, b = (k.array(N + (band - 1), M * 2) for _ in range(2))
    with k.loop(M) as j, k.loop(N, step=band) as i:
        for row in range(band):
            k.accumulate(a(offset(i, row), j), b(offset(i, band - 1 - row), j))
