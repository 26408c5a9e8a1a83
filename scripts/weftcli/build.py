"""Builds the project in a scratch folder, compiling nothing twice."""

import copy
import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from .process import progress, run
from .project import Project, Unit
from .remarks import Remark, read_remarks, record_flags
from .toolchain import Toolchain

# Weft's options for a unit; None builds it without Weft.
Options = Sequence[str] | None
MODULE_FLAGS = ("-J", "-module-dir")


@dataclass(frozen=True)
class Compiled:
    path: Path
    remarks: list[Remark]
    warnings: str


class Builder:
    def __init__(self, project: Project, toolchain: Toolchain, scratch: Path) -> None:
        self.project, self.toolchain, self.scratch = project, toolchain, scratch
        self._compiled: dict[Path, Compiled] = {}

    def for_project(self, project: Project) -> "Builder":
        """A builder that shares this one's objects."""
        other = copy.copy(self)
        other.project = project
        return other

    def scratch_path(self, content: object, suffix: str = "") -> Path:
        return self.scratch / (hashlib.sha256(repr(content).encode()).hexdigest()[:16] + suffix)

    def compile(self, unit: Unit, options: Options, extra: Sequence[str] = ()) -> Compiled:
        command = [self.toolchain.compiler(unit.driver), *unit.flags]
        if options is not None:
            # A later option replaces the user's own of the same name.
            merged = {option.partition("=")[0]: option for option in (*unit.weft_options, *options)}
            command += self.toolchain.flags(unit.driver, merged.values())
        if unit.driver == "flang" and not any(flag.startswith(MODULE_FLAGS) for flag in unit.flags):
            command += ["-J", str(self.scratch)]
        command += [*extra, "-c", str(unit.source)]
        path = self.scratch_path(command, ".o")
        if path not in self._compiled:
            record = path.with_suffix(".yaml")
            recording = [] if options is None else record_flags(record)
            done = run([*command, *recording, "-o", path], unit.folder)
            self._compiled[path] = Compiled(path, read_remarks(record, unit.folder), done.stderr)
        return self._compiled[path]

    def compile_all(self, options: Callable[[Unit], Options]) -> list[Compiled]:
        return [self.compile(unit, options(unit))
                for unit in progress(self.project.units, "compiling")]

    def link(self, objects: list[Compiled], extra: Sequence[str] = ()) -> Path:
        paths = [compiled.path for compiled in objects]
        program = self.scratch_path((paths, extra))
        drivers = {unit.driver for unit in self.project.units}
        driver = next(name for name in ("flang", "clang++", "clang") if name in drivers)
        libraries = ["-lm", "-lstdc++"] if {"flang", "clang++"} <= drivers else ["-lm"]
        if not program.exists():
            run([self.toolchain.compiler(driver), *paths, *self.project.link_flags, *libraries,
                 *extra, "-o", program])
        return program
