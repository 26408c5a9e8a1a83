"""Runs a command under a time limit."""

import os
import signal
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Finished:
    status: int | None  # None after a timeout.
    stdout: str
    stderr: str


def run(command: Sequence[str], folder: Path, seconds: float,
        variables: Mapping[str, str] | None = None) -> Finished:
    with subprocess.Popen(command, cwd=folder, env={**os.environ, **(variables or {})},
                          stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                          text=True, errors="replace", process_group=0) as process:
        try:
            output = process.communicate(timeout=seconds)
            return Finished(process.returncode, *output)
        except subprocess.TimeoutExpired:
            return Finished(None, *_kill(process))
        except KeyboardInterrupt:
            _kill(process)
            raise


def _kill(process: "subprocess.Popen[str]") -> tuple[str, str]:
    # The whole group, because compiler drivers and reducers start children of their own.
    os.killpg(process.pid, signal.SIGKILL)
    return process.communicate()
