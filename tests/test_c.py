"""The C library as `make c` installs it: its symbols, its header, and the programs in ffi/tests/c."""

import os
import re
import shutil
import subprocess
import sys

import pytest
from native import PREFIX, compile_c, pkg_config
from support import ROOT

PROGRAMS = {path.stem: path for path in sorted((ROOT / "ffi/tests/c").glob("*.c"))}
PROTOTYPE = re.compile(r"^(\w+) (outcap_\w+)\(([^)]*)\);", re.MULTILINE)
FUNCTIONS = PROTOTYPE.findall((PREFIX / "include/outcap.h").read_text())
SANITIZE = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
VALGRIND = ["valgrind", "-q", "--error-exitcode=9", "--leak-check=full"]
VALGRIND += ["--show-leak-kinds=definite,indirect", "--errors-for-leak-kinds=definite,indirect"]
only_linux = pytest.mark.skipif(sys.platform != "linux", reason="reads ELF files")


def output(*argv, **keywords):
    done = subprocess.run(argv, capture_output=True, text=True, timeout=120, **keywords)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("checker", ["sanitizers", "valgrind"])
@pytest.mark.parametrize("name", PROGRAMS)
def test_a_program_is_clean(name, checker, tmp_path):
    if checker == "valgrind" and (name == "stack" or not shutil.which("valgrind")):
        pytest.skip("valgrind is missing, or too slow for this program")
    flags, wrapper = (SANITIZE, []) if checker == "sanitizers" else ([], VALGRIND)
    program = compile_c(PROGRAMS[name], tmp_path / name, *flags)
    done = subprocess.run([*wrapper, program], capture_output=True, text=True, timeout=120)
    printed = ("early|{}\n", "kid\nstray") if name == "process" else ("", "")
    # valgrind warns of system calls that are newer than it is.
    stderr = re.sub(r"(?m)^--\d+-- .*\n", "", done.stderr)
    assert (done.returncode, done.stdout, stderr) == (0, *printed)


def test_no_function_crashes_on_null_or_bad_text(tmp_path):
    def argument(declaration, text):
        if declaration.endswith("**error"):
            return "&error"
        kinds = {"outcap_str": text, "outcap_event": f"(outcap_event){{.text = {text}}}"}
        return "NULL" if "*" in declaration else kinds.get(declaration.split()[0], "0")

    lines = []
    for text in ["NONE", r'S("\xff")', "(outcap_str){NULL, 1}", '(outcap_str){"", SIZE_MAX}']:
        for returned, name, parameters in FUNCTIONS:
            declarations = [] if parameters == "void" else parameters.split(",")
            call = f"{name}({', '.join(argument(it, text) for it in declarations)})"
            if returned == "outcap_status":
                call = f"error = NULL; CHECK({call} && error); outcap_error_free(error)"
            elif returned == "outcap_str":
                # Go's runtime stops at a pointer into the first page.
                call = f"CHECK((uintptr_t){call}.ptr >= 4096)"
            lines.append(f"{call};")
    body = "\n".join(["int main(void) {", "outcap_error *error;", *lines, "}", ""])
    (source := tmp_path / "null.c").write_text(f'#include "{ROOT}/ffi/tests/c/check.h"\n{body}')
    output(compile_c(source, tmp_path / "null", *SANITIZE))


@pytest.mark.parametrize("library", ["liboutcap.a", "shared"])
def test_only_the_header_is_exported(library):
    flags = ["-gU"] if sys.platform == "darwin" else ["-g", "--defined-only"]
    if library == "shared":
        library = "liboutcap.dylib" if sys.platform == "darwin" else "liboutcap.so"
        flags += ["-D"] * (sys.platform != "darwin")
    symbols = re.findall(
        r" \w _?(\S+)$", output("nm", *flags, PREFIX / "lib" / library), re.MULTILINE
    )
    assert sorted(symbols) == sorted(name for _, name, _ in FUNCTIONS)


@only_linux
def test_the_soname_has_the_version_of_the_abi():
    version = pkg_config("--modversion", "outcap")[0]
    abi = re.match(r"0\.\d+|\d+", version)[0]
    assert f"[liboutcap.so.{abi}]" in output("readelf", "-d", PREFIX / "lib/liboutcap.so")


@pytest.mark.parametrize("package", ["outcap", "outcap-static"])
def test_cpp(package, tmp_path):
    (source := tmp_path / "main.cpp").write_text("""
        #include <outcap.h>
        #include <outcap.h>
        #include <stdexcept>
        int main() try {
            outcap_event event{};
            event.kind = OUTCAP_INFO;
            if (outcap_capture_add(nullptr, event, nullptr)) throw std::runtime_error("refused");
            return 1;
        } catch (const std::runtime_error &) {
            return outcap_check_version(outcap_cstr(OUTCAP_VERSION), nullptr);
        }
    """)
    warnings = ["-std=c++17", "-Wall", "-Wextra", "-pedantic", "-Werror"]
    output("c++", *warnings, source, *pkg_config("--cflags", "--libs", package), cwd=tmp_path)
    output(tmp_path / "a.out")


def test_the_archive_links_beside_another_rust_library(tmp_path):
    (tmp_path / "other.rs").write_text("""
        #[no_mangle]
        pub extern "C" fn other() -> i32 { std::panic::catch_unwind(|| panic!()).map_or(0, |()| 1) }
    """)
    (source := tmp_path / "main.c").write_text("""
        #include <outcap.h>
        int other(void);
        int main(void) { return other() + outcap_check_version(outcap_version(), NULL); }
    """)
    output("rustc", "--edition=2021", "--crate-type=staticlib", "other.rs", cwd=tmp_path)
    ours = pkg_config("--cflags", "--libs", "outcap-static")
    for libraries in (["libother.a", *ours], [*ours[:2], "libother.a", *ours[2:]]):
        output("cc", source, *libraries, cwd=tmp_path)
        output(tmp_path / "a.out")


def test_a_filter_needs_the_command(tmp_path):
    (source := tmp_path / "main.c").write_text(r"""
        #include <outcap.h>
        #include <stdio.h>
        int main(void) {
            outcap_reply *reply = NULL;
            outcap_error *error = NULL;
            outcap_str options = outcap_cstr("{\"jq_filter\":\"add\"}");
            outcap_fit_json(outcap_cstr("[1,2]"), options, &reply, &error);
            outcap_str said = reply ? outcap_reply_text(reply) : outcap_error_code(error);
            return fwrite(said.ptr, 1, said.len, stdout) == 0;
        }
    """)
    shared = compile_c(source, tmp_path / "shared")
    static = compile_c(source, tmp_path / "static", package="outcap-static")
    assert output(shared, env={**os.environ, "PATH": str(tmp_path)}) == "3\n"
    assert output(static, env={**os.environ, "PATH": str(tmp_path)}) == "FILTER_UNAVAILABLE"
    assert output(static, env={**os.environ, "PATH": str(PREFIX / "bin")}) == "3\n"


def test_destdir_stages_an_installation(tmp_path):
    output("ffi/install.sh", "/usr", tmp_path, cwd=ROOT)
    described = (tmp_path / "usr/lib/pkgconfig/outcap.pc").read_text()
    assert "prefix=/usr\n" in described and "rpath" not in described
    assert all(path.exists() for path in tmp_path.rglob("*"))
    assert output(tmp_path / "usr/bin/outcap", "--version").startswith("outcap ")


def test_go_offers_every_function():
    go = "".join(path.read_text() for path in (ROOT / "bindings-go").glob("*.go"))
    missing = [name for _, name, _ in FUNCTIONS if f"C.{name}(" not in go]
    # These spare C a JSON parser.
    accessors = ["reply_id", "reply_failed", "reply_next", "error_code", "error_message"]
    assert sorted(missing) == sorted(f"outcap_{name}" for name in accessors)


def test_the_example(tmp_path):
    program = compile_c(ROOT / "examples/run.c", tmp_path / "run", *SANITIZE)
    argv = [program, "sh", "-c", "seq 20000; echo 'error: lost'; exit 3"]
    done = subprocess.run(argv, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (1, "")
    assert done.stdout.startswith("Failed: exit code 3") and "20001:error: lost" in done.stdout
