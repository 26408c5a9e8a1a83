"""Arrays, and the ways to spell one in C. Kernels reach them through a macro, as in A(i, j)."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

from .arithmetic import Element
from .sizes import Size


class Layout(Enum):
    FLAT = auto()  # a[i * n + j]
    LEADING = auto()  # a[i * a_ld1 + j]
    VLA = auto()
    FIXED = auto()
    GLOBAL = auto()
    ROWS = auto()  # Tables of pointers for two or three dimensions; flat otherwise.
    STRUCTS = auto()  # a[i * n + j].f1
    # The rest are C++; see containers.py.
    VECTOR = auto()
    NESTED = auto()  # A vector of vectors for two dimensions; one vector otherwise.
    CLASS = auto()  # a(i, j)
    SPAN = auto()
    STD_ARRAY = auto()

    @property
    def is_whole_object(self) -> bool:
        """All its extents are constants, and it can neither overlap another nor be swapped."""
        return self in (Layout.GLOBAL, Layout.STD_ARRAY)


@dataclass
class Array:
    name: str
    element: Element
    extents: list[Size]
    layout: Layout
    fill: str  # An `enum fill` of driver.h.
    on_access: Callable[[str], None]
    fields: int = 1
    field: int = 0

    def __call__(self, *subscripts: object) -> str:
        access = self.spell(*subscripts)
        self.on_access(access)
        return access

    def spell(self, *subscripts: object) -> str:
        return f"{self.name.upper()}({', '.join(map(str, subscripts))})"

    @property
    def rank(self) -> int:
        return len(self.extents)

    @property
    def has_row_pointers(self) -> bool:
        return self.layout == Layout.ROWS and self.rank in (2, 3)

    def leading_dimensions(self) -> dict[str, Size]:
        """The extents that are parameters of their own."""
        if self.layout != Layout.LEADING:
            return {}
        return {f"{self.name}_ld{d}": self.extents[d] for d in range(1, self.rank)}

    def struct_name(self, function: str) -> str:
        return f"struct {function}_{self.element.name.replace(' ', '_')}"

    def definition(self, function: str) -> str:
        """What the array needs at file scope, if anything."""
        if self.layout == Layout.GLOBAL:
            return f"{self.element.name} {function}_{self.name}{self._brackets(0)};"
        if self.layout == Layout.STRUCTS:
            members = ", ".join(f"f{field}" for field in range(self.fields))
            return f"{self.struct_name(function)} {{ {self.element.name} {members}; }};"
        return ""

    def parameter(self, function: str, restrict: bool) -> str:
        pointer = f"*{'restrict ' * restrict}{self.name}"
        if self.layout == Layout.STRUCTS:
            return f"{self.struct_name(function)} {pointer}"
        if self.layout in (Layout.VLA, Layout.FIXED) and self.rank > 1:
            return f"{self.element.name} ({pointer}){self._brackets(1)}"
        return f"{self.element.name} {'*' * self.has_row_pointers * (self.rank - 1)}{pointer}"

    def member(self, function: str, restrict: bool) -> str:
        """Its declaration in a struct of arguments."""
        return self.parameter(function, restrict)

    def argument(self, memory: str, in_struct: bool) -> str:
        """What to pass for it, given the driver's untyped pointer."""
        return f"({self.element.name} *){memory}" if self.layout == Layout.FLAT else memory

    def cell(self, function: str, subscripts: str) -> str:
        base = f"{function}_{self.name}" if self.layout == Layout.GLOBAL else self.name
        if (self.layout in (Layout.VLA, Layout.FIXED) or self.layout.is_whole_object
                or self.has_row_pointers):
            return base + "".join(f"[{subscript}]" for subscript in subscripts)
        strides = list(self.leading_dimensions()) or list(map(str, self.extents[1:]))
        flat = subscripts[0]
        for stride, subscript in zip(strides, subscripts[1:]):
            flat = f"({flat}) * {stride} + ({subscript})"
        return f"{base}[{flat}]" + f".f{self.field}" * (self.layout == Layout.STRUCTS)

    def macro(self, function: str) -> str:
        subscripts = "ijkl"[:self.rank]
        return f"#define {self.spell(*subscripts)} {self.cell(function, subscripts)}"

    def table_entry(self, function: str) -> str:
        """A `struct array` of driver.h."""
        storage = f"{function}_{self.name}" if self.layout == Layout.GLOBAL else "0"
        extents = ", ".join(f"{{{', '.join(map(str, extent.terms))}}}" for extent in self.extents)
        return (f"{{{self.element.tag}, {self.fill}, {self.rank}, {self.fields}, "
                f"{int(self.has_row_pointers)}, {storage}, {{{extents}}}}}")

    def _brackets(self, first: int) -> str:
        return "".join(f"[{extent}]" for extent in self.extents[first:])
