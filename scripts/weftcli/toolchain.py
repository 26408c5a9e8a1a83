"""The plugin, the compilers that can load it, and its flags."""

import functools
import hashlib
import re
import shutil
from collections.abc import Iterable
from pathlib import Path

from .process import Failure, run

HOME = Path(__file__).resolve().parent.parent
# Installed, and in a checkout.
PLUGIN_PLACES = [HOME / "Weft.so", HOME.parent / "build" / "Weft.so"]


def driver_for(source: Path) -> str:
    if re.fullmatch(r"\.f(or|pp|\d\d)?", source.suffix.lower()):
        return "flang"
    return "clang" if source.suffix in (".c", ".i") else "clang++"


def tuning_options(tuning: Path) -> list[str]:
    """Neither build tools nor ccache see the file, so its hash goes on the command line."""
    key = hashlib.sha256(tuning.read_bytes()).hexdigest()[:16]
    return [f"-weft-tuning={tuning.resolve()}", f"-weft-cache-key={key}"]


@functools.cache
def version_line(compiler: str) -> str:
    return run([compiler, "--version"]).stdout.partition("\n")[0]


class Toolchain:
    def __init__(self, plugin: Path | None, compiler: str | None) -> None:
        plugin = plugin or next((place for place in PLUGIN_PLACES if place.exists()), None)
        if not plugin:
            raise Failure("cannot find Weft.so; run scripts/build, or name it with --plugin")
        self.plugin, self.chosen_compiler = plugin.resolve(), compiler
        # The library that the plugin links to says which LLVM it is for.
        library = re.search(rb"libLLVM(?:\.so\.|-)(\d+)", plugin.read_bytes())
        if not library:
            raise Failure(f"{plugin} is not an LLVM plugin")
        self.llvm = library[1].decode()

    def compiler(self, driver: str) -> str:
        """The user's choice, or the installed clang, clang++ or flang of the plugin's LLVM."""
        found = self.chosen_compiler or next(
            filter(shutil.which, [f"{driver}-{self.llvm}", driver]), None)
        if not found:
            raise Failure(f"cannot find {driver}-{self.llvm}; install it, or use --compiler")
        if not re.search(rf"[cf]lang(-new)? version {self.llvm}\.", version_line(found)):
            raise Failure(f"this Weft is built for LLVM {self.llvm}, but {found} is "
                          f"'{version_line(found)}'; use {driver}-{self.llvm}")
        path = Path(shutil.which(found) or found).absolute()
        sibling = path.with_name(re.sub(r"clang(\+\+)?|flang", driver, path.name))
        return str(sibling if sibling.exists() else path)

    def opt(self) -> str:
        found = run([self.compiler("clang"), "-print-prog-name=opt"]).stdout.strip()
        if not shutil.which(found):
            raise Failure(f"cannot find LLVM's opt; install llvm-{self.llvm}")
        return found

    def flags(self, driver: str, options: Iterable[str] = ()) -> list[str]:
        # -fplugin makes clang 19 accept the options, and makes ccache look at the plugin.
        load = [] if driver == "flang" else [f"-fplugin={self.plugin}"]
        return [*load, f"-fpass-plugin={self.plugin}",
                *(word for option in options for word in ("-mllvm", option))]

    def check_loads(self) -> None:
        """A clang whose libLLVM has no Polly cannot resolve the plugin's isl functions."""
        try:
            run([self.compiler("clang"), *self.flags("clang"), "-fsyntax-only", "-xc", "-"])
        except Failure as failure:
            if re.search(r"undefined symbol: \w*(isl|polly)", str(failure)):
                raise Failure(f"the LLVM of {self.compiler('clang')} was built without Polly, "
                              "which Weft needs") from None
            raise
