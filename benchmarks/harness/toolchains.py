"""The compilers that are compared, and their flags."""
import os
from dataclasses import dataclass, replace
from pathlib import Path

CLANG = {".c": "clang-22", ".cpp": "clang++-22", ".f90": "flang-22"}
CLANG_19 = {".c": "clang-19", ".cpp": "clang++-19"}
GCC = {".c": "gcc", ".cpp": "g++", ".f90": "gfortran"}
NEWEST_GCC = {suffix: os.environ.get("WEFT_GCC_PREFIX", "") + name for suffix, name in GCC.items()}


@dataclass(frozen=True)
class Toolchain:
    compilers: dict[str, str]  # By source suffix.
    flags: tuple[str, ...] = ()
    thread_flags: tuple[str, ...] = ()  # "{}" stands for the number of threads.
    is_peer: bool = True  # A peer's programs are cached, and its failures are no fault.

    def with_threads(self, count: int) -> "Toolchain":
        flags = tuple(flag.format(count) for flag in self.thread_flags)
        return replace(self, flags=self.flags + flags)


POLLY = ("-mllvm", "-polly")
POLLY_TUNED = (*POLLY, "-mllvm", "-polly-vectorizer=stripmine",
               "-mllvm", "-polly-invariant-load-hoisting")
POLLY_THREADS = ("-mllvm", "-polly-parallel")
GCC_THREADS = ("-ftree-parallelize-loops={}",)

PLAIN = Toolchain(CLANG, is_peer=False)
PEERS = {
    "interchange": Toolchain(CLANG, ("-floop-interchange",)),
    "polly": Toolchain(CLANG, POLLY, POLLY_THREADS),
    "polly-tuned": Toolchain(CLANG, POLLY_TUNED, POLLY_THREADS),
    "polly-19": Toolchain(CLANG_19, POLLY_TUNED, POLLY_THREADS),
    "gcc": Toolchain(NEWEST_GCC, (), GCC_THREADS),
    "graphite": Toolchain(GCC, ("-floop-nest-optimize",), GCC_THREADS),
}


def with_plugin(plugin: Path, flags: list[str]) -> Toolchain:
    return Toolchain(CLANG, (f"-fpass-plugin={plugin.resolve()}", *flags),
                     ("-mllvm", "-weft-parallel", "-fopenmp"), is_peer=False)
