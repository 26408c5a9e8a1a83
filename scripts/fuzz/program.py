"""Turns a seed into C: a kernel, and the tables that driver.c runs it by."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

from .arrays import Layout
from .families import FAMILIES
from .kernel import Kernel, weighted
from .runs import Run, plan_runs
from .sizes import NAMES, as_size

KERNEL_FILE, PROGRAM_FILE = "kernel.c", "program.c"
PRELUDE = """typedef __SIZE_TYPE__ size_t;
#define MIN(x, y) ((x) < (y) ? (x) : (y))
#define MAX(x, y) ((x) > (y) ? (x) : (y))
"""


@dataclass(frozen=True)
class Program:
    seed: int
    family: str
    kernel: str
    tables: str
    array_count: int
    chains: list[list[int]]  # The number of each loop, after those of the loops around it.


@dataclass(frozen=True)
class Parameter:
    name: str
    declaration: str
    argument: str


def function_name(seed: int) -> str:
    return f"k{seed}"


def _settle_extents(k: Kernel, runs: list[Run]) -> None:
    """Pads and fixes extents as the layout asks. Arrays of one shape keep one shape."""
    padding = k.rng.choice((0, 0, 1, 3, 8))
    for array in k.arrays:
        for d, extent in enumerate(array.extents):
            if array.layout == Layout.GLOBAL or (array.layout == Layout.FIXED and d):
                array.extents[d] = as_size(max(1, *(extent.at(run.sizes) for run in runs)))
            elif array.layout == Layout.LEADING and d:
                array.extents[d] = extent + padding
            elif array.layout == Layout.VLA and not any(extent.terms):
                array.extents[d] = as_size(1)  # The array is never used.


def _parameters(k: Kernel, function: str, constant_sizes: bool) -> list[Parameter]:
    size_type = k.index_type.size_type
    parameters = [Parameter(name, f"{size_type} {name}", name)
                  for name in NAMES if not constant_sizes]
    for number, array in enumerate(k.arrays):
        if array.layout != Layout.GLOBAL:
            parameters.append(Parameter(array.name, array.parameter(function, k.restrict),
                                        f"array[{number}]"))
        parameters += [Parameter(name, f"{size_type} {name}", str(extent))
                       for name, extent in array.leading_dimensions().items()]
    return parameters


def _functions(k: Kernel, function: str, parameters: list[Parameter]) -> list[str]:
    declarations = [parameter.declaration for parameter in parameters]
    lines = []
    for number, helper in enumerate(k.helpers):
        indices = [f"{k.index_type.name} {index}" for index in helper.indices]
        lines += [f"static inline __attribute__((always_inline)) void {function}_part{number}"
                  f"({', '.join(indices + declarations)}) {{", *helper.lines, "}"]
    return lines + [f"__attribute__((noinline)) void {function}"
                    f"({', '.join(declarations) or 'void'}) {{", *k.lines, "}"]


def _tables(k: Kernel, seed: int, runs: list[Run], parameters: list[Parameter]) -> str:
    function = function_name(seed)
    sizes = ", ".join(f"{name} = size[{d}]" for d, name in enumerate(NAMES))
    return "\n".join([
        f"__attribute__((optnone, noinline)) static void {function}_call"
        "(const long *size, void **array) {",
        f"  long {sizes};",
        f"  {function}({', '.join(parameter.argument for parameter in parameters)});",
        "}",
        f"static const struct kernel {function}_entry = {{",
        f"  {seed}, {function}_call, {len(k.arrays)}, {len(runs)},",
        "  (const struct array[]){", *(f"    {a.table_entry(function)}," for a in k.arrays), "  },",
        "  (const struct run[]){", *(f"    {run.table_entry()}," for run in runs), "  }};", ""])


def generate(seed: int) -> Program:
    rng = Random(f"program {seed}")
    family = weighted(rng, FAMILIES)
    k = Kernel(rng)
    family(k)
    constant_sizes = k.chance(0.07)
    runs = plan_runs(k, constant_sizes)
    _settle_extents(k, runs)

    function = function_name(seed)
    parameters = _parameters(k, function, constant_sizes)
    definitions = list(dict.fromkeys(filter(None, (a.definition(function) for a in k.arrays))))
    macros = [array.macro(function) for array in k.arrays]
    if constant_sizes:
        macros += [f"#define {name} {size}" for name, size in zip(NAMES, runs[0].sizes)]
    elif k.layout != Layout.VLA and k.chance(0.12):
        struct = f"struct {function}_arguments"
        definitions.append(f"{struct} {{ {' '.join(f'{p.declaration};' for p in parameters)} }};")
        macros += [f"#define {p.name} (self->{p.name})" for p in parameters]
        parameters = [Parameter("self", f"{struct} *self",
                                f"&({struct}){{{', '.join(p.argument for p in parameters)}}}")]
    if k.helpers:
        arguments = ", ".join(["__VA_ARGS__", *(parameter.name for parameter in parameters)])
        macros.append(f"#define HELPER(number, ...) {function}_part##number({arguments})")
    kernel = [f"// Seed {seed}: {family.__name__}", *definitions, *macros,
              *_functions(k, function, parameters),
              *(f"#undef {macro.split()[1].partition('(')[0]}" for macro in macros), ""]
    return Program(seed, family.__name__, "\n".join(kernel), _tables(k, seed, runs, parameters),
                   len(k.arrays), [[loop.number for loop in chain] for chain in k.chains])


def write_sources(programs: Sequence[Program], folder: Path) -> None:
    """The kernels get a file that stands alone, so that it can be read and reduced."""
    (folder / KERNEL_FILE).write_text("\n".join([PRELUDE, *(p.kernel for p in programs)]))
    entries = "".join(f"&{function_name(p.seed)}_entry, " for p in programs)
    (folder / PROGRAM_FILE).write_text("\n".join([
        f'#include "driver.h"\n#include "{KERNEL_FILE}"\n', *(p.tables for p in programs),
        f"const struct kernel *const kernels[] = {{{entries}0}};\n"]))
