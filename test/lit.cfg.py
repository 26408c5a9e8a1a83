# flake8: noqa: F821 (lit defines `config`)
import os
import sys
from pathlib import Path

import lit.formats

config.name = "Weft"
config.test_format = lit.formats.ShTest()
config.test_source_root = os.path.dirname(__file__)
config.suffixes = [".c", ".cpp", ".ll", ".f90", ".test"]
config.excludes = ["Inputs"]
config.environment["PATH"] = os.pathsep.join([config.llvm_tools, os.environ["PATH"]])

tools = Path(config.llvm_tools)
# Plans are checked for one machine, so that tests agree on every host.
PINNED = "--target=x86_64-linux-gnu -march=x86-64-v3"
config.substitutions += [
    ("%weft-cc", f"%clang -O3 {PINNED} %weft -Rpass=weft -Rpass-missed=weft"
                 " -fno-caret-diagnostics -S -emit-llvm -o /dev/null"),
    ("%weft", "-fplugin=%plugin -fpass-plugin=%plugin -mllvm -weft-verify"),
    ("%emit-ir", f"%clang -O0 -Xclang -disable-O0-optnone {PINNED} -g -S -emit-llvm -o -"),
    ("%remarks", "%opt -pass-remarks=weft -pass-remarks-missed=weft -disable-output"),
    ("%clangxx", str(tools / "clang++")),
    ("%clang", str(tools / "clang")),
    ("%flang", str(tools / "flang")),
    ("%opt", f"{tools / 'opt'} -load-pass-plugin=%plugin -weft-verify"),
    ("%plugin", config.plugin),
    ("%python", sys.executable),
]

config.available_features.add(f"llvm-{config.llvm_major}")
if (tools / "flang").exists():
    config.available_features.add("flang")
cpu = set(Path("/proc/cpuinfo").read_text().split())
for level, flags in {"x86-64-v2": {"sse4_2", "popcnt"}, "x86-64-v3": {"avx2", "fma", "bmi2"}}.items():
    if flags <= cpu:
        config.available_features.add(level)
