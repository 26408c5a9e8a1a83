"""Running compilers and programs under a time limit."""
import os
import resource
import signal
import subprocess
import sys
from collections.abc import Sequence

LIMIT_SECONDS = 60


def run(command: Sequence[object], loud: bool = True, limit: int = LIMIT_SECONDS) -> str | None:
    """Returns the command's output, or None if it failed or ran past the limit."""
    words = [str(word) for word in command]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True,
                          errors="replace", start_new_session=True) as child:
        try:
            output, errors = child.communicate(timeout=limit)
        except subprocess.TimeoutExpired:
            output, errors = "", f"no answer in {limit} s"
        finally:
            # Ctrl-C does not reach the child's own session, so this covers it too.
            if child.poll() is None:
                os.killpg(child.pid, signal.SIGKILL)
    if child.returncode and loud:
        print(f"{words[0]} exited {child.returncode}: {errors[-2000:]}", file=sys.stderr)
    return None if child.returncode else output


def cpu_seconds(command: Sequence[object], loud: bool = True,
                limit: int = LIMIT_SECONDS) -> float | None:
    """Returns the CPU time that the command took, or None if it failed."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    if run(command, loud, limit) is None:
        return None
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
