"""Turns a seed into C or C++: a kernel, and the tables that driver.c runs it by."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

from .arrays import Layout
from .containers import Container
from .families import FAMILIES
from .kernel import Kernel, weighted
from .runs import SMALL_SIZES, Run, plan_runs
from .sizes import NAMES, as_size

# Seeds that are compiled together. A batch in every CPP_PERIOD is C++, which compiles slowly.
BATCH, CPP_PERIOD = 25, 9
PRELUDE = """typedef __SIZE_TYPE__ size_t;
#define MIN(x, y) ((x) < (y) ? (x) : (y))
#define MAX(x, y) ((x) > (y) ? (x) : (y))
"""


@dataclass(frozen=True)
class Language:
    kernel_file: str
    program_file: str
    flags: tuple[str, ...]
    prelude: str


C = Language("kernel.c", "program.c", ("-std=gnu23",), PRELUDE)
CPP = Language("kernel.cpp", "program.cpp", ("--driver-mode=g++", "-std=c++23"),
               PRELUDE + Path(__file__).with_name("containers.h").read_text())


def language_of(batch: int) -> Language:
    return CPP if batch % CPP_PERIOD == CPP_PERIOD - 1 else C


@dataclass(frozen=True)
class Program:
    seed: int
    language: Language
    family: str
    layout: str
    is_search: bool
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
            if array.layout.is_whole_object or (array.layout == Layout.FIXED and d):
                array.extents[d] = as_size(max(1, *(extent.at(run.sizes) for run in runs)))
            elif array.layout == Layout.LEADING and d:
                array.extents[d] = extent + padding
            elif array.layout == Layout.VLA and not any(extent.terms):
                array.extents[d] = as_size(1)  # The array is never used.


def _sizes_in_containers(k: Kernel) -> dict[str, str]:
    """The sizes that the kernel reads from its containers, each time that it needs them."""
    return {str(extent): f"({text})" for array in k.arrays if isinstance(array, Container)
            for extent, text in zip(array.extents, array.own_extents())
            if str(extent) in NAMES and k.chance(0.4)}


def _parameters(k: Kernel, function: str, sizes: list[str], in_struct: bool) -> list[Parameter]:
    size_type = k.index_type.size_type
    parameters = [Parameter(name, f"{size_type} {name}", name) for name in sizes]
    for number, array in enumerate(k.arrays):
        if array.layout != Layout.GLOBAL:
            declare = array.member if in_struct else array.parameter
            parameters.append(Parameter(array.name, declare(function, k.restrict),
                                        array.argument(f"array[{number}]", in_struct)))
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
    linkage = 'extern "C" ' * k.is_cpp
    return lines + [f"{linkage}__attribute__((noinline)) void {function}"
                    f"({', '.join(declarations) or 'void'}) {{", *k.lines, "}"]


def _tables(k: Kernel, seed: int, runs: list[Run], parameters: list[Parameter], setup: str) -> str:
    function = function_name(seed)
    sizes = ", ".join(f"{name} = size[{d}]" for d, name in enumerate(NAMES))
    return "\n".join([
        f"__attribute__((optnone, noinline)) static void {function}_call"
        "(const long *size, void **array) {",
        f"  long {sizes};",
        f"  {setup}{function}({', '.join(parameter.argument for parameter in parameters)});",
        "}",
        f"static const struct array {function}_arrays[] = {{",
        *(f"  {array.table_entry(function)}," for array in k.arrays), "};",
        f"static const struct run {function}_runs[] = {{",
        *(f"  {run.table_entry()}," for run in runs), "};",
        f"static const struct kernel {function}_entry = {{{seed}, {function}_call, "
        f"{len(k.arrays)}, {len(runs)}, {function}_arrays, {function}_runs}};", ""])


def generate(seed: int, only_small: bool = False) -> Program:
    rng = Random(f"program {seed}")
    family = weighted(rng, FAMILIES)
    language = language_of(seed // BATCH)
    k = Kernel(rng, language == CPP)
    family(k)
    constant_sizes = k.chance(0.07)
    runs = plan_runs(k, constant_sizes)
    _settle_extents(k, runs)
    if only_small and not constant_sizes:
        runs = [run for run in runs if max(run.sizes) <= SMALL_SIZES[-1]]

    function = function_name(seed)
    known = dict(zip(NAMES, map(str, runs[0].sizes))) if constant_sizes else _sizes_in_containers(k)
    in_struct = (not constant_sizes and k.layout != Layout.VLA
                 and k.chance(0.3 if k.is_cpp else 0.15))
    parameters = _parameters(k, function, [name for name in NAMES if name not in known], in_struct)
    definitions = list(dict.fromkeys(filter(None, (a.definition(function) for a in k.arrays))))
    macros = [array.macro(function) for array in k.arrays]
    macros += [f"#define {name} {size}" for name, size in known.items()]
    setup = ""
    if in_struct:
        struct = f"struct {function}_arguments"
        definitions.append(f"{struct} {{ {' '.join(f'{p.declaration};' for p in parameters)} }};")
        macros += [f"#define {p.name} (self->{p.name})" for p in parameters]
        values = f"{{{', '.join(p.argument for p in parameters)}}}"
        if not k.is_cpp and k.chance(0.25):
            definitions.append(f"{struct} {function}_globals;")
            macros.append(f"#define self (&{function}_globals)")
            setup, parameters = f"{function}_globals = ({struct}){values}; ", []
        else:
            setup = f"{struct} self = {values}; "
            parameters = [Parameter("self", f"{struct} *self", "&self")]
    if k.helpers:
        arguments = ", ".join(["__VA_ARGS__", *(parameter.name for parameter in parameters)])
        macros.append(f"#define HELPER(number, ...) {function}_part##number({arguments})")
    kernel = [f"// Seed {seed}: {family.__name__}", *definitions, *macros,
              *_functions(k, function, parameters),
              *(f"#undef {macro.split()[1].partition('(')[0]}" for macro in macros), ""]
    return Program(seed, language, family.__name__, k.layout.name.lower(), k.is_search,
                   "\n".join(kernel), _tables(k, seed, runs, parameters, setup), len(k.arrays),
                   [[loop.number for loop in chain] for chain in k.chains])


def kernels_text(programs: Sequence[Program]) -> str:
    preludes = dict.fromkeys(program.language.prelude for program in programs)
    return "\n".join([*preludes, *(program.kernel for program in programs)])


def write_sources(programs: Sequence[Program], folder: Path) -> None:
    """The kernels get a file that stands alone, so that it can be read and reduced."""
    language = programs[0].language
    (folder / language.kernel_file).write_text(kernels_text(programs))
    entries = "".join(f"&{function_name(p.seed)}_entry, " for p in programs)
    (folder / language.program_file).write_text("\n".join([
        f'#include "driver.h"\n#include "{language.kernel_file}"\n',
        *(p.tables for p in programs),
        f"const struct kernel *const kernels[] = {{{entries}0}};\n"]))
