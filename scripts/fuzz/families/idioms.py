"""Fragments that several families share, each with several spellings."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from ..arrays import Array, Layout
from ..containers import Container
from ..kernel import Kernel
from ..sizes import Size

Row = tuple[Array, str]


@contextmanager
def running(k: Kernel, cell: str, reset: bool = False) -> Iterator[str]:
    """Where to accumulate a value that ends in `cell`: the cell itself, or a scalar."""
    first = k.rng.choice(("0", k.math.initial())) if reset else cell
    if k.chance(0.5):
        total = k.scalar(first)
        yield total
        k.assign(cell, total)
    else:
        if reset:
            k.assign(cell, first)
        yield cell


def _range(array: Array, i: str, length: Size) -> str:
    assert isinstance(array, Container)
    return array.row(i, length)


@contextmanager
def _along_ranges(k: Kernel, length: Size, rows: Sequence[Row]) -> Iterator[list[str]]:
    """The first row leads, by its own size, by iterators or by range-for."""
    first, *others = (k.scalar(_range(array, i, length), "auto &&") for array, i in rows)
    at = f"{first}_at"
    if k.chance(0.3):
        with k.repeat(f"for (size_t {at} = 0; {at} < {first}.size(); {at}++) {{", "}", at, length):
            yield [f"{row}[{at}]" for row in (first, *others)]
        return
    followers = [k.scalar(f"{row}.begin()", "auto") for row in others]
    header, cell = k.rng.choice([
        (f"for (auto &{at} : {first}) {{", at),
        (f"for (auto {at} = {first}.begin(); {at} != {first}.end(); ++{at}) {{", f"(*{at})")])
    with k.repeat(header, "".join(f"++{name}; " for name in followers) + "}", at, length):
        yield [cell, *(f"(*{name})" for name in followers)]


@contextmanager
def along(k: Kernel, length: Size, rows: Sequence[Row]) -> Iterator[list[str]]:
    """A loop over the elements of some rows, by subscript, by bumped pointers or as ranges."""
    if k.is_cpp and k.chance(0.8):
        with _along_ranges(k, length, rows) as cells:
            yield cells
        return
    if k.is_cpp or k.layout == Layout.STRUCTS or not k.chance(0.25):
        with k.loop(length) as j:
            yield [array(i, j) for array, i in rows]
        return
    pointers = [k.scalar(f"&{array.spell(i, 0)}", f"{array.element.name} *") for array, i in rows]
    end = k.scalar(f"{pointers[0]} + {length}", f"{rows[0][0].element.name} *")
    bumps = ", ".join(f"{pointer}++" for pointer in pointers)
    header = f"for (; {pointers[0]} {k.rng.choice(('<', '!='))} {end}; {bumps}) {{"
    with k.repeat(header, "}", pointers[0], length):
        yield [f"(*{pointer})" for pointer in pointers]


def clear_row(k: Kernel, array: Array, i: str, length: Size) -> None:
    if k.layout == Layout.STRUCTS or k.chance(0.5):
        with along(k, length, [(array, i)]) as (cell,):
            k.assign(cell, "0")
    elif k.is_cpp:
        row = _range(array, i, length)
        k.line(f"std::fill_n({row}.begin(), {row}.size(), 0);")
    else:
        first = array.spell(i, 0)
        k.line(f"__builtin_memset(&{first}, 0, {length} * sizeof {first});")


def copy_row(k: Kernel, target: Array, source: Array, i: str, length: Size) -> None:
    if k.layout != Layout.STRUCTS and target.element == source.element and k.chance(0.5):
        k.may_overlap = False
        first = target.spell(i, 0)
        k.line(f"std::copy_n({_range(source, i, length)}.begin(), {length}, "
               f"{_range(target, i, length)}.begin());" if k.is_cpp else
               f"__builtin_memcpy(&{first}, &{source.spell(i, 0)}, {length} * sizeof {first});")
    else:
        with along(k, length, [(target, i), (source, i)]) as (to, value):
            k.assign(to, value)


class Matrix:
    """A two-dimensional array that is sometimes stored transposed."""

    def __init__(self, k: Kernel, rows: Size, columns: Size, fill: str = "RANDOM") -> None:
        self._order = -1 if k.chance(0.3) else 1
        self._array = k.array(*(rows, columns)[::self._order], fill=fill)

    def __call__(self, i: object, j: object) -> str:
        return self._array(*(i, j)[::self._order])


def exchange(k: Kernel, first: Array, second: Array) -> None:
    """Swaps two buffers, which must not be `restrict`."""
    if k.is_cpp:
        k.line(f"std::swap({first.name}, {second.name});")
        return
    spare = k.scalar(first.name, f"__typeof__({first.name})")
    k.assign(first.name, second.name)
    k.assign(second.name, spare)
