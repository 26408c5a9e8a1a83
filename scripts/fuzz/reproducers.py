"""Saves a failure as sources and a script, and shrinks it with C-Vise."""

import shlex
import shutil
from pathlib import Path

from .builds import DRIVER_SOURCES, Build, Configuration, thread_variables
from .process import run
from .program import write_sources
from .runner import Failure

SCRIPT = "reproduce.sh"
DIFFERS, INVALID, BUILD_FAILS = 1, 2, 3


def _shell(build: Build, configuration: Configuration, status: int) -> list[str]:
    """Lines that build and run, and exit with `status` if the build fails."""
    tools, name = configuration.tools, build.executable

    def launch(threads: int) -> str:
        variables = [f"{key}={value}" for key, value in thread_variables(threads).items()]
        return f"{shlex.join([*variables, *tools.launch(name)])} > {name}.{threads}.txt"

    return [*(f"timeout {tools.compile_seconds} {shlex.join(command)} || exit {status}"
              for command in build.commands),
            *map(launch, build.thread_counts)]


def _write_script(path: Path, lines: list[str]) -> None:
    path.write_text("\n".join(["#!/bin/sh", *lines, ""]))
    path.chmod(0o755)


def save(failure: Failure, configuration: Configuration, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    write_sources(failure.programs, folder)
    for source in DRIVER_SOURCES:
        shutil.copy(source, folder)
    (folder / "failure.txt").write_text(f"{failure.symptom}\n{failure.detail}\n")
    tested = configuration.tested(failure.programs)
    _write_script(folder / SCRIPT, [
        f"# Exits with {DIFFERS} if the results differ, {INVALID} if the program is invalid, "
        f"and {BUILD_FAILS} if the tested build fails.",
        'cd "$(dirname "$0")" || exit',
        f"{shlex.join(configuration.tools.driver())} || exit {INVALID}",
        *_shell(configuration.plain(), configuration, INVALID),
        f"grep died plain.1.txt && exit {INVALID}",
        *_shell(tested, configuration, BUILD_FAILS),
        *(f"diff plain.1.txt {tested.executable}.{threads}.txt || exit {DIFFERS}"
          for threads in tested.thread_counts)])


def reduce(configuration: Configuration, folder: Path, seconds: int, jobs: int) -> str:
    """Shrinks the saved kernel in place, and says how that went."""
    status = run([f"./{SCRIPT}"], folder, seconds).status
    if status not in (DIFFERS, BUILD_FAILS):
        return "not reduced: it did not fail again as a valid program"
    language = configuration.language
    fixed = [language.program_file, SCRIPT, *(source.name for source in DRIVER_SOURCES)]
    test = folder / "interesting.sh"
    _write_script(test, [
        f"cp {shlex.join(str(folder / name) for name in fixed)} .",
        f"./{SCRIPT}", f"[ $? = {status} ] || exit 1",
        "# A difference that comes from undefined behaviour is not a bug.",
        *_shell(configuration.sanitized(), configuration, 1), "! grep died sanitized.1.txt"])
    kernel = folder / language.kernel_file
    before = kernel.stat().st_size
    # `timeout` lets C-Vise stop its workers. The file always holds the best result so far.
    finished = run(["timeout", "--signal=INT", str(seconds), "cvise", "--n", str(jobs),
                    str(test), kernel.name], folder, seconds + 30)
    (folder / "cvise.txt").write_text(finished.stdout + finished.stderr)
    return f"{kernel.name} went from {before} to {kernel.stat().st_size} bytes"
