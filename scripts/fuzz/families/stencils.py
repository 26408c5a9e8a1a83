"""Time-stepped stencils in one to three dimensions."""

from collections.abc import Callable
from functools import partial

from ..arrays import Layout
from ..kernel import Kernel
from ..sizes import M, N, P, T, offset
from .idioms import copy_row, exchange

Grid = Callable[..., str]


class Stencil:
    def __init__(self, k: Kernel) -> None:
        self.k = k
        self.sizes = (N, M, P)[:k.rng.choice((1, 2, 2, 2, 3))]
        self.radius = k.rng.choice((1, 1, 1, 2))

    def sweep(self, target: Grid, *sources: Grid) -> None:
        k, radius = self.k, self.radius
        with k.maybe_helper(), k.nest(*self.sizes, margin=radius, shuffle=0.1) as at:
            terms = [source(*at) for source in sources]
            star = k.chance(0.6)
            for point in range(k.rng.randint(2, 2 + 2 * len(at))):
                terms.append(sources[0](*(
                    i if star and axis != point % len(at)
                    else offset(i, k.rng.randint(-radius, radius)) for axis, i in enumerate(at))))
            k.assign(target(*at), k.math.blend(terms))

    def maybe_boundary(self, grid: Grid) -> None:
        """Reflects or wraps the first face of one axis, and sometimes the last."""
        k = self.k
        if not k.chance(0.2):
            return
        axis = k.rng.randrange(len(self.sizes))
        size = self.sizes[axis]
        inner = k.rng.choice(("1", f"{size} - 2"))
        with k.only_if(f"{size} > 1"), k.nest(*self.sizes[:axis], *self.sizes[axis + 1:]) as at:
            k.assign(grid(*at[:axis], 0, *at[axis:]), grid(*at[:axis], inner, *at[axis:]))
            if k.chance(0.5):
                k.assign(grid(*at[:axis], f"{size} - 1", *at[axis:]),
                         grid(*at[:axis], f"{size} - 1 - ({inner})", *at[axis:]))


def two_arrays(k: Kernel) -> None:
    stencil = Stencil(k)
    a, b = k.array(*stencil.sizes), k.array(*stencil.sizes)
    with k.loop(T):
        stencil.sweep(b, a, *[b] * k.chance(0.2))
        stencil.maybe_boundary(b)
        if k.chance(0.5):
            stencil.sweep(a, b)
        elif a.rank == 2 and k.chance(0.4):
            with k.loop(N) as i:
                copy_row(k, a, b, i, M)
        else:
            with k.nest(*stencil.sizes, margin=k.rng.choice((0, stencil.radius))) as at:
                k.assign(a(*at), b(*at))


def swapped_pointers(k: Kernel) -> None:
    k.restrict = False  # One restrict pointer may not be assigned to another.
    if k.layout.is_whole_object:
        k.layout = Layout.VECTOR if k.is_cpp else Layout.FIXED
    stencil = Stencil(k)
    now = k.array(*stencil.sizes)
    after = k.twin(now)
    after.field = now.field
    with k.loop(T):
        stencil.sweep(after, now)
        stencil.maybe_boundary(after)
        exchange(k, now, after)


def rotating_planes(k: Kernel) -> None:
    stencil = Stencil(k)
    planes = k.rng.choice((2, 2, 3))
    a = k.array(planes, *stencil.sizes)
    with k.loop(T) as t:
        grids = [partial(a, f"({offset(t, age)}) % {planes}") for age in reversed(range(planes))]
        stencil.sweep(*grids)
        stencil.maybe_boundary(grids[0])


def in_place(k: Kernel) -> None:
    stencil = Stencil(k)
    a = k.array(*stencil.sizes)
    forcing = [k.array(*stencil.sizes)] if k.chance(0.3) else []
    with k.loop(T):
        stencil.sweep(a, a, *forcing)
        stencil.maybe_boundary(a)
