"""The command line: shared options, and one module for each subcommand."""

import argparse
import shlex
import signal
import sys
import tempfile
from pathlib import Path

from . import check, explain, misses, tune
from .arguments import pattern
from .build import Builder
from .process import Failure
from .project import load_project
from .toolchain import Toolchain, tuning_options

COMMANDS = {"explain": explain, "check": check, "misses": misses, "tune": tune}


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="weft", description="Tools for Weft, the loop-nest optimizer for clang and flang.")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    shared = argparse.ArgumentParser(add_help=False)
    shared.add_argument("--plugin", type=Path, metavar="FILE", help="default: this Weft's own")
    shared.add_argument("--compiler", help="default: the clang or flang of the plugin's LLVM")

    about = "Print the compiler flags that turn Weft on."
    flags = commands.add_parser("flags", parents=[shared], help=about, description=about)
    flags.add_argument("--tuning", type=Path, metavar="FILE", help="apply a tuning file")
    flags.add_argument("--fortran", action="store_true", help="print flang's flags")

    for name, module in COMMANDS.items():
        command = commands.add_parser(
            name, parents=[shared], help=module.__doc__, description=module.__doc__,
            usage=f"weft {name} [options] INPUT... [-- COMPILER-FLAGS]", allow_abbrev=False)
        command.add_argument("inputs", nargs="+", type=Path, metavar="INPUT",
                             help="a source file, a compile_commands.json, or its folder")
        command.add_argument("--only", type=pattern, metavar="REGEX",
                             help="use only the source files whose path matches")
        module.add_arguments(command)
    return parser


def dispatch(args: argparse.Namespace, compiler_flags: list[str]) -> int:
    toolchain = Toolchain(args.plugin, args.compiler)
    if args.command == "flags":
        driver = "flang" if args.fortran else "clang"
        toolchain.compiler(driver)
        toolchain.check_loads()
        options = tuning_options(args.tuning) if args.tuning else []
        print(shlex.join(toolchain.flags(driver, options) + compiler_flags))
        return 0
    project = load_project(args.inputs, compiler_flags, args.only)
    toolchain.check_loads()
    with tempfile.TemporaryDirectory(prefix="weft-") as scratch:
        status: int = COMMANDS[args.command].main(args, Builder(project, toolchain, Path(scratch)))
    return status


def main() -> int:
    words = sys.argv[1:]
    split = words.index("--") if "--" in words else len(words)
    parser = make_parser()
    args, unknown = parser.parse_known_args(words[:split])
    if unknown:
        parser.error(f"unknown arguments: {shlex.join(unknown)} (compiler flags go after --)")
    for ending in (signal.SIGINT, signal.SIGTERM):
        signal.signal(ending, signal.default_int_handler)
    try:
        return dispatch(args, words[split + 1:])
    except (Failure, OSError) as error:
        print(f"weft: error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("weft: interrupted", file=sys.stderr)
        return 130
