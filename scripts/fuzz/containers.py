"""The ways to spell an array in C++, with the types of containers.h."""

from dataclasses import dataclass

from .arrays import Array, Layout

CONTAINERS = {Layout.VECTOR: 24, Layout.NESTED: 26, Layout.CLASS: 26, Layout.SPAN: 12,
              Layout.STD_ARRAY: 12}


@dataclass
class Container(Array):
    size_type: str = "size_t"

    @property
    def has_row_pointers(self) -> bool:
        return self.layout == Layout.NESTED and self.rank == 2

    def type_name(self) -> str:
        cell = self.element.name
        match self.layout:
            case Layout.CLASS:
                return f"Grid<{cell}, {self.size_type}, {self.rank}>"
            case Layout.SPAN:
                return f"std::span<{cell}>"
            case Layout.STD_ARRAY:
                for extent in reversed(self.extents):
                    cell = f"std::array<{cell}, {extent}>"
                return cell
        return f"Rows<{cell}>" if self.has_row_pointers else f"Vector<{cell}>"

    def parameter(self, function: str, restrict: bool) -> str:
        reference = f"&{'restrict ' * restrict}" * (self.layout != Layout.SPAN)
        return f"{self.type_name()} {reference}{self.name}"

    def member(self, function: str, restrict: bool) -> str:
        return f"{self.type_name()} {'&' * (self.layout == Layout.STD_ARRAY)}{self.name}"

    def argument(self, memory: str, in_struct: bool) -> str:
        cell, extents = self.element.name, ", ".join(map(str, self.extents))
        count = " * ".join(map(str, self.extents))
        if self.layout == Layout.SPAN:
            return f"{self.type_name()}(({cell} *){memory}, {count})"
        if self.layout == Layout.STD_ARRAY:
            return f"*({self.type_name()} *){memory}"
        value = f"borrow<{cell}>({memory}, {count})"
        if self.has_row_pointers:
            value = f"borrow_rows<{cell}>({memory}, {extents})"
        elif self.layout == Layout.CLASS:
            value = f"{self.type_name()}{{{value}, {{{extents}}}}}"
        return value if in_struct else f"held({value})"

    def cell(self, function: str, subscripts: str) -> str:
        if self.layout == Layout.CLASS:
            return f"{self.name}({', '.join(subscripts)})"
        return super().cell(function, subscripts)

    def row(self, i: str, length: object) -> str:
        """A range over row `i`, whose length the caller knows."""
        if self.has_row_pointers:
            return f"{self.name}[{i}]"
        if self.layout == Layout.STD_ARRAY:
            return f"std::span({self.name}[{i}].data(), {length})"
        cells = self.name + ".cells" * (self.layout == Layout.CLASS)
        return f"std::span({cells}).subspan({i} * {length}, {length})"

    def own_extents(self) -> list[str]:
        """Expressions that read the leading extents from the container."""
        if self.layout == Layout.CLASS:
            return [f"{self.name}.extent[{d}]" for d in range(self.rank)]
        if self.layout != Layout.STD_ARRAY and (self.rank == 1 or self.has_row_pointers):
            return [f"({self.size_type}){self.name}.size()"]
        return []
