"""The user's sources and flags, from the command line or a compilation database."""

import json
import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from .process import Failure
from .toolchain import driver_for

# Flags that name outputs or a kind of output: each command here chooses its own.
DROPPED = re.compile(r"-c|-S|-M{1,2}D|-MP|-M[FTQJ].+|-Rpass.*|-f(save-)?optimization-record.*"
                     r"|-f(pass-)?plugin=.*Weft\.so")
DROPPED_WITH_VALUE = {"-o", "-MF", "-MT", "-MQ", "-MJ"}
LINKER_FLAG = re.compile(r"-[lL].+|-Wl,.*|-fuse-ld=.*|-static.*|[^-].*\.(a|o|so[.\d]*)")
NOT_SOURCES = {".s", ".S", ".asm", ".rc", ".cu", ".h", ".hxx", ".hpp"}


@dataclass(frozen=True)
class Unit:
    """One source file, with the flags that it has without Weft."""
    source: Path
    folder: Path
    flags: tuple[str, ...]
    weft_options: tuple[str, ...]

    @property
    def driver(self) -> str:
        return driver_for(self.source)


@dataclass(frozen=True)
class Project:
    units: list[Unit]
    link_flags: list[str]


def make_unit(source: Path, folder: Path, words: list[str]) -> Unit:
    flags: list[str] = []
    options = []
    rest = iter(words)
    for word in rest:
        if word in DROPPED_WITH_VALUE:
            next(rest, None)
        elif word.startswith("-weft-") and flags[-1:] == ["-mllvm"]:
            flags.pop()
            options.append(word)
        elif not (DROPPED.fullmatch(word) or LINKER_FLAG.fullmatch(word)
                  or (folder / word).resolve() == source.resolve()):
            flags.append(word)
    if not any(flag.startswith("-O") for flag in flags):
        flags.insert(0, "-O3")
    return Unit(source, folder, tuple(flags), tuple(options))


def read_database(path: Path, extra_flags: list[str]) -> Iterator[Unit]:
    try:
        for entry in json.loads(path.read_bytes()):
            folder = path.resolve().parent / entry["directory"]
            words = entry.get("arguments") or shlex.split(entry["command"])
            # The compiler, and any launcher before it, give way to the plugin's own.
            first_flag = next((n for n, word in enumerate(words) if word[:1] in "-@"), len(words))
            if (source := folder / entry["file"]).suffix not in NOT_SOURCES:
                yield make_unit(source, folder, words[first_flag:] + extra_flags)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        problem = f"an entry lacks {error}" if isinstance(error, KeyError) else error
        raise Failure(f"{path} is not a compilation database: {problem}") from None


def load_project(inputs: list[Path], flags: list[str], only: "re.Pattern[str] | None") -> Project:
    units: dict[Path, Unit] = {}
    for path in inputs:
        path = path / "compile_commands.json" if path.is_dir() else path
        if not path.is_file():
            raise Failure(f"{path} does not exist")
        for unit in (read_database(path, flags) if path.suffix.lower() == ".json"
                     else [make_unit(path.absolute(), Path.cwd(), flags)]):
            if not only or only.search(str(unit.source)):
                units.setdefault(unit.source, unit)
    if not units:
        raise Failure("no source file matches --only" if only else "there are no source files")
    shared = [flag for unit in units.values() for flag in unit.flags
              if re.match(r"-(f(openmp|sanitize|lto)|pthread|stdlib=|m(32|64)$)", flag)]
    return Project(list(units.values()),
                   [*dict.fromkeys(shared), *filter(LINKER_FLAG.fullmatch, flags)])
