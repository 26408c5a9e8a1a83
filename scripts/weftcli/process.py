"""Child processes, progress bars, and the one kind of error that users see."""

import os
import shlex
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")
Command = Sequence[str | Path]


class Failure(Exception):
    """Ends the command with a message and no traceback."""


def run(command: Command, folder: Path | None = None, stdin: Path | None = None,
        limit_seconds: float | None = None) -> "subprocess.CompletedProcess[str]":
    """Runs the command to a successful end, or fails with what it printed."""
    words = [str(word) for word in command]
    with open(stdin or os.devnull, "rb") as source, subprocess.Popen(
            words, cwd=folder, stdin=source, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
            text=True, errors="backslashreplace", start_new_session=True) as child:
        try:
            out, err = child.communicate(timeout=limit_seconds)
        except BaseException as error:
            # The group also holds whatever a wrapper script has started.
            if child.poll() is None:
                os.killpg(child.pid, signal.SIGKILL)
            if isinstance(error, subprocess.TimeoutExpired):
                raise Failure(f"stopped after {error.timeout:.1f} s: {shlex.join(words)}") from None
            raise
    if child.returncode:
        ending = (f"exit status {child.returncode}" if child.returncode > 0
                  else signal.strsignal(-child.returncode))
        raise Failure(f"{ending} from: {shlex.join(words)}\n{err or out[-2000:]}".rstrip())
    return subprocess.CompletedProcess(words, 0, out, err)


def progress(items: Iterable[T], title: str) -> Iterable[T]:
    """Shows a bar if the work is long and someone is watching."""
    from tqdm import tqdm
    return tqdm(items, desc=title, delay=1, leave=False, disable=not sys.stderr.isatty())


def write_atomically(path: Path, text: str) -> None:
    """Leaves either the old file or the new one, whenever the command is killed."""
    path = path.resolve()
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".weft-") as folder:
        draft = Path(folder, path.name)
        draft.write_text(text, encoding="utf-8")
        if path.exists():
            draft.chmod(path.stat().st_mode)
        draft.replace(path)
