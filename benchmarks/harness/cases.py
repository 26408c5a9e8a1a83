"""Building and timing cases, in the format that kernels/case.h describes."""
import functools
import hashlib
import math
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

from .process import LIMIT_SECONDS, cpu_seconds, run
from .toolchains import CLANG, Toolchain

BENCHMARKS = Path(__file__).resolve().parent.parent
KERNELS = BENCHMARKS / "kernels"
PROGRAMS = BENCHMARKS / "programs"
BUILD = BENCHMARKS.parent / "build"
# The GNU dialects, because in the strict ones GCC fuses no multiply-adds.
STANDARDS = {".c": "-std=gnu23", ".cpp": "-std=gnu++23"}
# Removed when the command ends.
SCRATCH = tempfile.TemporaryDirectory(prefix="weft-benchmark-")


@dataclass(frozen=True)
class Case:
    source: Path
    flags: tuple[str, ...] = ()  # For both halves.
    libraries: tuple[str, ...] = ()
    compile_limit_seconds: int = LIMIT_SECONDS

    @property
    def kernel(self) -> Path:
        fortran = self.source.with_suffix(".f90")
        return fortran if fortran.exists() else self.source


@dataclass
class Entry:
    """One case as one toolchain built it."""
    folder: Path
    compile_seconds: float
    failed: bool
    loud: bool
    seconds: float = math.inf
    digest: str = ""

    @property
    def object_file(self) -> Path:
        return self.folder / "kernel.o"

    def has_code_of(self, other: "Entry") -> bool:
        return self.object_file.read_bytes() == other.object_file.read_bytes()

    def has_result_of(self, other: "Entry") -> bool:
        return not (self.failed or other.failed) and self.digest == other.digest != "unstable"


def find_cases(folder: Path, pattern: str = "*") -> list[Path]:
    return sorted(path for path in folder.glob(pattern) if path.suffix in (".c", ".cpp"))


def scratch_folder() -> Path:
    return Path(tempfile.mkdtemp(dir=SCRATCH.name))


def kernel_command(case: Case, toolchain: Toolchain, march: str) -> list[object]:
    # Fortran compilers fuse multiply-adds as they like, which would defeat the bit comparison.
    language = (["-ffp-contract=off"] if case.kernel.suffix == ".f90"
                else [STANDARDS[case.source.suffix], "-DKERNEL", f"-I{KERNELS}"])
    return [toolchain.compilers[case.kernel.suffix], "-O3", f"-march={march}", "-fPIC",
            *toolchain.flags, *language, *case.flags, "-c", case.kernel]


@functools.cache
def version_of(compiler: str) -> str | None:
    return run([compiler, "--version"])


def cache_folder(case: Case, command: list[object]) -> Path:
    sources = [case.source, case.kernel, KERNELS / "case.h", *case.source.parent.glob("*.h")]
    text = repr([command, version_of(str(command[0])), sorted(map(Path.read_bytes, sources))])
    folder = BUILD / "benchmark-cache" / hashlib.sha256(text.encode()).hexdigest()[:24]
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def link(case: Case, toolchain: Toolchain, folder: Path) -> None:
    """Adds the driver, which plain clang builds whoever built the kernel."""
    loud, clang, driver = not toolchain.is_peer, CLANG[case.source.suffix], folder / "driver.o"
    if run([clang, "-O2", STANDARDS[case.source.suffix], f"-I{KERNELS}", *case.flags,
            "-c", case.source, "-o", driver]) is None:
        return
    linker = clang if case.kernel == case.source else toolchain.compilers[".f90"]
    command = [linker, driver, folder / "kernel.o", "-o", folder / "program", "-lm",
               *case.libraries]
    # Only programs that need the OpenMP runtime get it.
    if run(command, loud=False) is None:
        run([*command, "-fopenmp"], loud)


def build(case: Case, toolchain: Toolchain, march: str) -> Entry:
    command, loud = kernel_command(case, toolchain, march), not toolchain.is_peer
    folder = cache_folder(case, command) if toolchain.is_peer else scratch_folder()
    record = folder / "compile-seconds"
    if not record.exists():
        modules = ["-J", folder] if case.kernel.suffix == ".f90" else []
        seconds = cpu_seconds([*command, *modules, "-o", folder / "kernel.o"], loud,
                              case.compile_limit_seconds)
        if seconds is not None:
            link(case, toolchain, folder)
        record.write_text(str(math.inf if seconds is None else seconds))
    return Entry(folder, float(record.read_text()), not (folder / "program").exists(), loud)


def measure(entries: list[Entry], size: str, rounds: int) -> None:
    """Keeps each entry's best time. They take turns, so that a busy spell hits them all."""
    for entry in entries * rounds:
        output = None if entry.failed else run([entry.folder / "program", size], entry.loud)
        if output is None:
            entry.seconds, entry.failed = math.inf, True
            continue
        seconds, digest = output.split()
        entry.seconds = min(entry.seconds, float(seconds))
        entry.digest = digest if entry.digest in ("", digest) else "unstable"


def settle_close_call(base: Entry, weft: Entry, size: str) -> None:
    """A loss is often noise: the same object code cannot lose, and other code is timed again."""
    if base.failed or weft.failed:
        return
    if weft.has_code_of(base):
        weft.seconds = base.seconds
    elif weft.seconds > base.seconds:
        measure([base, weft], size, rounds=5)


def compare(case: Case, toolchains: dict[str, Toolchain], march: str, size: str,
            rounds: int) -> dict[str, Entry]:
    """Builds and times the case with each toolchain. A peer without its compiler is left out."""
    entries = {name: build(case, toolchain, march) for name, toolchain in toolchains.items()
               if not toolchain.is_peer
               or shutil.which(toolchain.compilers.get(case.kernel.suffix, ""))}
    measure(list(entries.values()), size, rounds)
    if "weft" in entries:
        settle_close_call(entries["clang"], entries["weft"], size)
    return entries
