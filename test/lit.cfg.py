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
if config.sanitizer_runtime:
    # The compilers are not built with the sanitizer, so its runtime must be loaded into them first.
    # They never free their own memory; Weft's isl contexts abort on a leak instead.
    config.available_features.add("sanitized")
    wrappers = Path(config.test_exec_root) / "sanitized-tools"
    wrappers.mkdir(exist_ok=True)
    for tool in (tools / name for name in ("clang", "clang++", "flang", "opt")):
        if tool.exists():
            wrapper = wrappers / tool.name
            wrapper.write_text(
                f"#!/bin/sh\nLD_PRELOAD={config.sanitizer_runtime} "
                "ASAN_OPTIONS=detect_leaks=0:allow_user_poisoning=0:detect_container_overflow=0 "
                f'exec {tool} "$@"\n')
            wrapper.chmod(0o755)
    tools = wrappers
    config.environment["PATH"] = os.pathsep.join([str(wrappers), config.environment["PATH"]])
# Plans are checked for one machine, so that tests agree on every host.
PINNED = "--target=x86_64-linux-gnu -march=x86-64-v3"
config.substitutions += [
    ("%run-kernels", f"%python {config.test_source_root}/Inputs/run-kernels.py %plugin %t %s"),
    ("%weft-cc", f"%clang -O3 {PINNED} %weft -Rpass=weft -Rpass-missed=weft"
                 " -fno-caret-diagnostics -S -emit-llvm -o /dev/null"),
    ("%weft", "-fplugin=%plugin -fpass-plugin=%plugin -mllvm -weft-verify"),
    ("%emit-ir", f"%clang -O0 -Xclang -disable-O0-optnone {PINNED} -g -S -emit-llvm -o -"),
    ("%remarks", "%opt -pass-remarks=weft -pass-remarks-missed=weft -disable-output"),
    ("%clangxx", str(tools / "clang++")),
    ("%clang", str(tools / "clang")),
    ("%flang", str(tools / "flang")),
    ("%opt", f"{tools / 'opt'} -load-pass-plugin=%plugin -weft-verify"),
    ("%bare-opt", str(tools / "opt")),
    ("%plugin", config.plugin),
    ("%python", sys.executable),
]

config.available_features.add(f"llvm-{config.llvm_major}")
if (tools / "flang").exists():
    config.available_features.add("flang")
cpu = set(Path("/proc/cpuinfo").read_text().split())
LEVELS = {"x86-64-v2": {"sse4_2", "popcnt"}, "x86-64-v3": {"avx2", "fma", "bmi2"},
          "x86-64-v4": {"avx512f", "avx512bw", "avx512cd", "avx512dq", "avx512vl"}}
for level, flags in LEVELS.items():
    if flags <= cpu:
        config.available_features.add(level)
