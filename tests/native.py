"""Builds C and Go programs against the installation that `make c` leaves in target/c."""

import os
import shlex
import subprocess

from support import ROOT

PREFIX = ROOT / "target/c"


def environment():
    return {**os.environ, "PKG_CONFIG_PATH": str(PREFIX / "lib/pkgconfig")}


def pkg_config(*words):
    return shlex.split(
        subprocess.check_output(["pkg-config", *words], env=environment(), text=True)
    )


def compile_c(source, program, *flags, package="outcap"):
    warnings = ["-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror", "-g", "-pthread"]
    found = pkg_config("--cflags", "--libs", package)
    subprocess.run(["cc", *warnings, *flags, source, *found, "-o", program], check=True)
    return program


def compile_go(source, program):
    """`source` is one file, which may import outcap and all that the examples do."""
    command = ["go", "build", "-o", program, source]
    subprocess.run(command, cwd=ROOT / "examples/go", env=environment(), check=True)
    return program
