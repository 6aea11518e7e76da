"""Compiles the engine with mypyc, where there is a C compiler. Everything else is in pyproject.toml."""

from __future__ import annotations

import atexit
import os
import runpy
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

from setuptools import Distribution, Extension, find_packages, setup

PACKAGES = {"simcli": "simcli", "simcli_strategies": "strategies/simcli_strategies"}
# Editable installs never compile, or old binaries would hide edits.
COMPILING_COMMANDS = {"bdist_wheel", "build", "build_ext", "install"}
# The engine is one large C file. With these, GCC splits it up after inlining; other compilers refuse them.
ON_EVERY_CORE = ["-flto=auto", "-flto-partition=balanced"]
# Fusing a*b + c would round differently from the uncompiled engine. GCC's check of indentation, which -Wall turns on,
# takes half of the processor time of the whole build.
UNIX_FLAGS = ["-ffp-contract=off", "-Wno-misleading-indentation"]


def fault_of_compiler(scratch: Path, flags: list[str]) -> Exception | None:
    """Why an empty extension does not build. If it does, any later failure is an error."""
    source = scratch / "probe.c"
    source.write_text("#include <Python.h>\nPyMODINIT_FUNC PyInit_probe(void) { return NULL; }\n", encoding="utf-8")
    probe = Extension("probe", [str(source)], extra_compile_args=flags, extra_link_args=flags)
    command = Distribution({"ext_modules": [probe]}).get_command_obj("build_ext")
    command.force = True
    command.build_temp = command.build_lib = str(scratch / "probe")
    try:
        command.ensure_finalized()
        command.run()
    except Exception as error:
        return error
    return None


def has_compiler(scratch: Path) -> bool:
    if fault := fault_of_compiler(scratch, []):
        print(f"simcli: no working C compiler ({fault}); installing uncompiled.", file=sys.stderr)
    return fault is None


def extensions(scratch: Path) -> list[Any]:
    from mypyc.build import mypycify

    marked_sources = runpy.run_path("simcli/compiled.py")["marked_sources"]
    sources = [str(path) for folder in PACKAGES.values() for path in marked_sources(Path(folder))]
    # Only the uncompiled modules use other libraries, and their errors stay silent.
    flags = ["--config-file=", "--follow-imports=silent", "--no-site-packages", f"--cache-dir={scratch / 'cache'}"]
    built = mypycify(
        [*flags, *sources],
        opt_level=os.environ.get("MYPYC_OPT_LEVEL", "2"),
        debug_level="0",
        group_name="simcli_engine",
        target_dir=str(scratch / "c"),
    )
    if os.name != "nt":
        for extension in built:
            extension.extra_compile_args = [*extension.extra_compile_args, *UNIX_FLAGS]
    if sys.platform == "linux" and fault_of_compiler(scratch, ON_EVERY_CORE) is None:
        engine = next(extension for extension in built if extension.name.endswith("__mypyc"))
        engine.extra_compile_args += ON_EVERY_CORE
        engine.extra_link_args = [*engine.extra_link_args, *ON_EVERY_CORE, "-ffp-contract=off"]
    return built


def main() -> None:
    scratch = Path(tempfile.mkdtemp(prefix="simcli-"))  # fresh, so that nothing of an earlier build is installed
    atexit.register(shutil.rmtree, scratch, ignore_errors=True)
    compiling = bool(COMPILING_COMMANDS & set(sys.argv)) and has_compiler(scratch)
    options: dict[str, Any] = {"build": {"build_base": str(scratch / "build")}, "build_ext": {"parallel": 2}}
    if compiling:  # its list of sources names the scratch folder, and must not reach a later sdist
        options["egg_info"] = {"egg_base": str(scratch)}
    setup(
        packages=find_packages(include=["simcli", "simcli.*"]) + find_packages("strategies") + ["simcli_examples"],
        package_dir={**PACKAGES, "simcli_examples": "examples"},
        ext_modules=extensions(scratch) if compiling else [],
        options=options,
    )


main()
