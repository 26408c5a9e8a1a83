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
    ROWS = auto()  # Row pointers for two dimensions; flat otherwise.
    STRUCTS = auto()  # a[i * n + j].f1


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
        return self.layout == Layout.ROWS and self.rank == 2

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
        return f"{self.element.name} {'*' * self.has_row_pointers}{pointer}"

    def macro(self, function: str) -> str:
        subscripts = "ijkl"[:self.rank]
        base = f"{function}_{self.name}" if self.layout == Layout.GLOBAL else self.name
        if self.layout in (Layout.VLA, Layout.FIXED, Layout.GLOBAL) or self.has_row_pointers:
            body = base + "".join(f"[{subscript}]" for subscript in subscripts)
        else:
            strides = list(self.leading_dimensions()) or list(map(str, self.extents[1:]))
            flat = subscripts[0]
            for stride, subscript in zip(strides, subscripts[1:]):
                flat = f"({flat}) * {stride} + ({subscript})"
            body = f"{base}[{flat}]" + f".f{self.field}" * (self.layout == Layout.STRUCTS)
        return f"#define {self.spell(*subscripts)} {body}"

    def table_entry(self, function: str) -> str:
        """A `struct array` of driver.h."""
        storage = f"{function}_{self.name}" if self.layout == Layout.GLOBAL else "0"
        extents = ", ".join(f"{{{', '.join(map(str, extent.terms))}}}" for extent in self.extents)
        return (f"{{{self.element.tag}, {self.fill}, {self.rank}, {self.fields}, "
                f"{int(self.has_row_pointers)}, {storage}, {{{extents}}}}}")

    def _brackets(self, first: int) -> str:
        return "".join(f"[{extent}]" for extent in self.extents[first:])
