"""The plots of `weft misses` and `weft tune`. Matplotlib is slow to import, so it waits."""

import math
from pathlib import Path
from typing import Any

from .cachegrind import Counts


def new_figure(width: float, height: float) -> Any:
    from matplotlib.figure import Figure
    return Figure(figsize=(width, height), dpi=110, layout="constrained")


def draw_misses(counts: dict[str, dict[int, Counts]], title: str, path: Path) -> None:
    figure = new_figure(10, 4.2)
    rates, misses = figure.subplots(1, 2)
    for label, row in counts.items():
        rates.plot(list(row), [100 * entry.miss_rate for entry in row.values()], ".-", label=label)
        misses.plot(list(row), [max(entry.misses, 1) for entry in row.values()], ".-")
    rates.set(ylabel="miss rate (%)", ylim=(0, None))
    misses.set(ylabel="misses", yscale="log")
    for axes in (rates, misses):
        axes.set_xscale("log", base=2)
        axes.xaxis.set_major_formatter("{x:g}")
        axes.set_xlabel("problem size")
        axes.grid(alpha=0.3)
    rates.legend().set_in_layout(False)
    figure.suptitle(title)
    figure.savefig(path)


def draw_tile_times(seconds: dict[tuple[int, int], float], loops: tuple[str, str], title: str,
                    path: Path) -> None:
    """A cell is blank where the plan was illegal or the budget ran out."""
    rows, columns = (sorted(set(sizes)) for sizes in zip(*seconds))
    figure = new_figure(6.4, 4.8)
    axes = figure.subplots()
    image = axes.imshow([[1e3 * seconds.get((row, column), math.nan) for column in columns]
                         for row in rows], origin="lower", aspect="auto", cmap="viridis_r")
    for (row, column), time in seconds.items():
        axes.text(columns.index(column), rows.index(row), f"{1e3 * time:.3g}", ha="center",
                  va="center", bbox={"facecolor": "white", "alpha": 0.8, "linewidth": 0},
                  weight="bold" if time == min(seconds.values()) else "normal")
    axes.set_yticks(range(len(rows)), rows)
    axes.set_xticks(range(len(columns)), columns)
    axes.set(ylabel=f"tile size of {loops[0]}", xlabel=f"tile size of {loops[1]}")
    axes.set_title(title, parse_math=False)
    figure.colorbar(image, label="time (ms)")
    figure.savefig(path)
