"""Products under any operator: matrices, tensors and convolutions."""

from contextlib import ExitStack

from ..arithmetic import BYTE, INT
from ..kernel import Kernel
from ..sizes import M, N, P, T, Size
from .idioms import Matrix, along, clear_row, running


def _sometimes_signed(k: Kernel) -> None:
    if k.chance(0.12):
        k.use_signed_elements()


def matrix_product(k: Kernel) -> None:
    _sometimes_signed(k)
    n, m, p = (N, N, N) if k.chance(0.25) else (N, M, P)
    c, a = Matrix(k, n, m), Matrix(k, n, p)
    gram = m == n and k.chance(0.3)
    b = Matrix(k, p, m)

    def term(i: str, j: str, h: str) -> str:
        value = k.math.combine(a(i, h), a(j, h) if gram else b(h, j))
        return k.math.multiply(k.math.constant(), value) if k.chance(0.2) else value

    if k.chance(0.5):
        if k.chance(0.3):
            with k.nest(n, m) as (i, j):
                k.assign(c(i, j), k.math.multiply(c(i, j), k.math.constant()))
        with k.nest(n, m, p, shuffle=0.9) as (i, j, h):
            with k.only_if(k.math.test(a(i, h)) if k.chance(0.1) else ""):
                k.accumulate(c(i, j), term(i, j, h))
        return
    triangle = m == n and k.chance(0.5)
    with k.loop(n) as i, k.loop(f"{i} + 1" if triangle else m) as j, k.maybe_helper():
        with running(k, c(i, j), reset=k.chance(0.6)) as total, k.loop(p) as h:
            k.accumulate(total, term(i, j, h))
        if k.chance(0.2):
            k.assign(c(i, j), k.math.extreme(c(i, j), k.math.constant()))


def row_product(k: Kernel) -> None:
    """Dot products of rows, or sums of scaled rows."""
    _sometimes_signed(k)
    narrow = BYTE if k.math.element == INT and k.chance(0.5) else None
    c, a = k.array(N, M), k.array(N, P, element=narrow)
    if k.chance(0.5):
        b = k.array(M, P, element=narrow)
        with k.nest(N, M) as (i, j), k.maybe_helper(), running(k, c(i, j), reset=True) as total:
            with along(k, P, [(a, i), (b, j)]) as (x, y):
                k.accumulate(total, k.math.combine(x, y))
        return
    b = k.array(P, M, element=narrow)
    with k.loop(N) as i:
        if k.chance(0.6):
            clear_row(k, c, i, M)
        with k.loop(P) as h:
            scale = k.scalar(a(i, h)) if k.chance(0.5) else a(i, h)
            with along(k, M, [(c, i), (b, h)]) as (x, y):
                k.accumulate(x, k.math.combine(scale, y))


def contraction(k: Kernel) -> None:
    sizes = (N, M, P, T)
    axes = [k.rng.sample(range(4), k.rng.randint(2, 3)) for _ in range(3)]
    arrays = [k.array(*(sizes[axis] for axis in own)) for own in axes]
    with k.nest(*sizes) as indices:
        c, a, b = (array(*(indices[axis] for axis in own)) for array, own in zip(arrays, axes))
        k.accumulate(c, k.math.combine(a, b))


def convolution(k: Kernel) -> None:
    _sometimes_signed(k)
    taps: Size | int = T if k.chance(0.5) else k.rng.randint(2, 5)
    stride = k.rng.choice((1, 1, 1, 2))
    sizes = (N, M)[:k.rng.randint(1, 2)]
    window = [taps] * len(sizes)
    out, weights = k.array(*sizes), k.array(*window)
    image = k.array(*(size * stride + taps for size in sizes))
    with k.nest(*sizes) as at, running(k, out(*at), reset=k.chance(0.7)) as total:
        with k.nest(*window) as shift:
            pixel = image(*(f"{stride} * {i} + {j}" for i, j in zip(at, shift)))
            k.accumulate(total, k.math.combine(pixel, weights(*shift)))


def padded_convolution(k: Kernel) -> None:
    """The step and the padding are known only at run time. The step is usually 1."""
    sizes = (N, M)[:k.rng.randint(1, 2)]
    window = [T] * len(sizes)
    out, weights, image = k.array(*sizes), k.array(*window), k.array(*sizes)
    step, padding = k.scalar(f"({P} % 4 + 3) / 3", "int"), k.scalar(f"{T} / 2", "int")
    with k.nest(*sizes) as at, running(k, out(*at), reset=k.chance(0.7)) as total:
        with k.nest(*window) as shift:
            pixel = [k.scalar(f"(int){i} * {step} + (int){j} - {padding}", "int")
                     for i, j in zip(at, shift)]
            with k.only_if(" && ".join(f"{x} >= 0 && {x} < (int){size}"
                                       for x, size in zip(pixel, sizes))):
                k.accumulate(total, k.math.combine(image(*pixel), weights(*shift)))


def window(k: Kernel) -> None:
    """The inner loops run over the neighbours of a cell, and stop at the edges."""
    sizes = (N, M)[:k.rng.randint(1, 2)]
    out, image, radius = k.array(*sizes), k.array(*sizes), k.rng.choice((T, T, 2))
    with k.nest(*sizes) as at, running(k, out(*at), reset=k.chance(0.7)) as total:
        with ExitStack() as stack:
            near = [stack.enter_context(k.loop(
                f"MIN({i} + {radius} + 1, {size})",
                f"MAX((long){i} - (long){radius}, 0)", within=size)) for i, size in zip(at, sizes)]
            k.accumulate(total, k.math.combine(image(*near), image(*at)))


def scatter(k: Kernel) -> None:
    """A convolution that adds each input to all the outputs that it reaches."""
    _sometimes_signed(k)
    shapes = ((N, M), (P, T))[:k.rng.choice((1, 1, 2))]
    x, weights = (k.array(*(shape[side] for shape in shapes)) for side in range(2))
    out = k.array(*(size + taps for size, taps in shapes))
    with k.nest(*(size for shape in shapes for size in shape)) as at:
        cell = out(*(f"{i} + {j}" for i, j in zip(at[::2], at[1::2])))
        k.accumulate(cell, k.math.combine(x(*at[::2]), weights(*at[1::2])))


def pairs(k: Kernel) -> None:
    """Each item meets all the others, but for itself or a band around it."""
    x, weights, out = k.array(N), Matrix(k, N, N), k.array(N)
    with k.loop(N) as i, running(k, out(i), reset=k.chance(0.6)) as total, k.loop(N) as j:
        with k.only_if(k.rng.choice([f"{j} != {i}"] * 3 + [f"{j} + 1 < {i} || {j} > {i} + 2"])):
            term = k.math.combine(x(i), x(j))
            k.accumulate(total, k.math.combine(term, weights(i, j)) if k.chance(0.5) else term)
