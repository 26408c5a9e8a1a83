"""The modes of testing, and the commands that build a program in each."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

from .pipelines import random_pipeline
from .program import CPP, Program, language_of

Command = list[str]

DRIVER_SOURCES = [Path(__file__).with_name(name) for name in ("driver.c", "driver.h")]
DRIVER_OBJECT, REMARKS_FILE = "driver.o", "remarks.yaml"
DEFAULT_MODES = {"planner": 4, "eager": 2, "small-caches": 2, "steps": 3, "threads": 1,
                 "threaded-steps": 1}
MODES = (*DEFAULT_MODES, "sanitize")
THREAD_COUNTS = (1, 2, 3, 8)
SMALL_CACHES = ["-weft-l1-bytes=1024", "-weft-l2-bytes=8192"]
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all", "-D_GLIBCXX_ASSERTIONS",
              "-Werror=uninitialized", "-Werror=return-type"]
# What the host must have to run each target.
TARGET_FEATURES: dict[str, set[str]] = {
    "x86-64": {"sse2", "lm"}, "x86-64-v2": {"sse4_2", "popcnt"},
    "x86-64-v3": {"avx2", "fma", "bmi2"}, "native": set()}


def thread_variables(threads: int) -> dict[str, str]:
    """Waiting threads sleep. If they yielded, each barrier would take a busy host's time slice."""
    return {"OMP_NUM_THREADS": str(threads), "OMP_WAIT_POLICY": "passive", "KMP_USE_YIELD": "0"}


def host_targets() -> list[str]:
    cpuinfo = Path("/proc/cpuinfo")
    features = set(cpuinfo.read_text().split()) if cpuinfo.exists() else set()
    return [target for target, needed in TARGET_FEATURES.items() if needed <= features]


@dataclass(frozen=True)
class Toolchain:
    cc: Command
    opt: Command
    plugin: Path
    cflags: list[str]
    weft_flags: list[str]
    compile_seconds: int
    run_seconds: int
    emulator: Command

    def launch(self, executable: str) -> Command:
        return [*self.emulator, f"./{executable}", str(self.run_seconds)]

    def driver(self) -> Command:
        return [*self.cc, "-O2", "-fno-strict-aliasing", "-c", "driver.c", "-o", DRIVER_OBJECT]


@dataclass(frozen=True)
class Build:
    """Commands that leave an executable in the current folder."""

    executable: str
    commands: list[Command]
    thread_counts: Sequence[int] = (1,)


class Configuration:
    """One batch's mode and flags, drawn from its number so that one seed can be rerun alone."""

    def __init__(self, tools: Toolchain, batch: int, modes: Sequence[str],
                 targets: Sequence[str], optimized_share: float) -> None:
        rng = Random(f"configuration {batch}")
        self.tools = tools
        self.language = language_of(batch)
        self._source = self.language.program_file
        # Modes take turns, so that a short run has them all.
        turns = [mode for mode in modes for _ in range(DEFAULT_MODES.get(mode, 1))]
        Random(f"modes {batch // len(turns)}").shuffle(turns)
        self.mode = turns[batch % len(turns)]
        self._threads = self.mode in ("threads", "threaded-steps")
        # Threads forced on an inner loop meet so often that large sizes pass for hangs.
        self.only_small = self.mode == "threaded-steps"
        self._steps = self.mode in ("steps", "threaded-steps")
        # Containers are calls until they are inlined.
        early_levels = ("-O1", "-O2") if self.language == CPP else ("-O0", "-O1", "-O2")
        self._level = rng.choice(early_levels if self._steps else ("-O2", "-O3"))
        # LLVM's passes over the new loops take three times as long as Weft does.
        self.is_optimized = int((batch + 1) * optimized_share) > int(batch * optimized_share)
        self._final_level = "-O2" if self.is_optimized else "-O0"
        self._cc = [*tools.cc, *self.language.flags, f"-march={rng.choices(targets)[0]}",
                    f"-ffp-contract={rng.choice(('on', 'on', 'off'))}",
                    "-Wno-everything", *tools.cflags]
        # LLVM's fast instruction selector widens some scalar loads of optimized IR to 16 bytes.
        if self._level != "-O0" and (self._steps or not self.is_optimized):
            self._cc += ["-mllvm", "-fast-isel=0"]
        small_caches, wide = rng.random() < 0.5, rng.random() < 0.1
        self._weft = ["-weft-verify", "-weft-count=weft_runs"]
        if self.mode != "planner":
            self._weft.append("-weft-eager")
        if self.mode == "small-caches" or (small_caches and (self._steps or self._threads)):
            self._weft += SMALL_CACHES
        if self.mode == "threads":
            self._weft.append("-weft-parallel")
        if wide:
            self._weft.append("-weft-vector-bits=512")
        self._weft += tools.weft_flags

    def reference(self) -> Build:
        """Cheap to build. Rounding may rarely differ, so `plain` has the last word."""
        return self._link("reference", ["-O0", self._source])

    def sanitized(self) -> Build:
        return self._link("sanitized", ["-O0", *SANITIZERS, self._source])

    def plain(self) -> Build:
        """The build under test, without Weft."""
        if self._steps:
            return self._link("plain", [self._final_level, "input.ll"], self._emit_ir())
        return self._compile("plain", [], [])

    def tested(self, programs: Sequence[Program]) -> Build:
        if self.mode == "sanitize":
            return self.sanitized()
        plugin, libraries = self.tools.plugin, ["-fopenmp"] * self._threads
        if self._steps:
            passes = [step for p in programs for step in random_pipeline(p, self._threads)]
            commands = [*self._emit_ir(), [
                *self.tools.opt, f"-load-pass-plugin={plugin}", *self._weft,
                f"-passes={','.join(passes)}", f"-pass-remarks-output={REMARKS_FILE}",
                "-pass-remarks-filter=weft", "-S", "input.ll", "-o", "weft.ll"]]
            build = self._link("weft", [self._final_level, "weft.ll", *libraries], commands)
        else:
            build = self._compile("weft", [
                # LLVM 19 knows a plugin's options only after -fplugin.
                f"-fplugin={plugin}", f"-fpass-plugin={plugin}",
                *(word for flag in self._weft for word in ("-mllvm", flag)),
                f"-foptimization-record-file={REMARKS_FILE}", "-foptimization-record-passes=weft",
                "-fno-crash-diagnostics"], libraries)
        return Build("weft", build.commands, THREAD_COUNTS) if self._threads else build

    def _compile(self, executable: str, flags: list[str], libraries: list[str]) -> Build:
        # For ThinLTO, clang's pipeline ends just after Weft.
        stop, output = ([], "o") if self.is_optimized else (["-flto=thin"], "bc")
        return self._link(executable, [f"{executable}.{output}", *libraries], [[
            *self._cc, self._level, *stop, *flags, "-c", self._source, "-o",
            f"{executable}.{output}"]])

    def _emit_ir(self) -> list[Command]:
        emit = [*self._cc, self._level, "-S", "-emit-llvm", self._source, "-o", "input.ll"]
        if self._level != "-O0":
            return [emit + ["-fno-vectorize", "-fno-slp-vectorize", "-fno-unroll-loops"]]
        return [emit + ["-Xclang", "-disable-O0-optnone"],
                [*self.tools.opt, "-passes=mem2reg", "-S", "input.ll", "-o", "input.ll"]]

    def _link(self, executable: str, inputs: list[str], before: Sequence[Command] = ()) -> Build:
        return Build(executable,
                     [*before, [*self._cc, *inputs, DRIVER_OBJECT, "-lm", "-o", executable]])
