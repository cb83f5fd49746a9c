"""Small projects, ways to break them, and the lines that then explain the failure.

The patterns are model-labelled. Each picks the first line that it matches.
"""

from dataclasses import dataclass, field

from . import samples


@dataclass
class Recipe:
    """One way to break a project. An edit is a file, the text to replace ("" appends) and its replacement."""

    name: str
    edits: list[tuple[str, str, str]]
    evidence: list[str]
    command: str = ""
    modes: tuple[str, ...] = ("plain", "verbose", "pty")


@dataclass
class Project:
    """A project that passes its checks. `{v}` in a command stands for the verbose flag."""

    name: str
    setup: str
    command: str
    verbose: str
    recipes: list[Recipe]
    files: dict[str, str] = field(default_factory=dict)


def crate(name: str, version: str, part: str = ".") -> str:
    """The command that copies a part of a crate's source here."""
    source = f"${{CARGO_HOME:-$HOME/.cargo}}/registry/src/*/{name}-{version}*"
    return f"cargo info -q {name}@{version} && cp -r {source}/{part}/. ."


def package(spec: str, tools: str) -> str:
    """The command that unpacks an npm package here and installs tools beside it."""
    unpack = f"tar xzf $(npm pack -s {spec}) --strip-components=1 && echo '{{}}' > package.json"
    return f"{unpack} && npm install -s {tools}"


PLAIN = ("plain",)

CARGO = Project(
    "cargo",
    crate("semver", "1.0.26") + " && rm Cargo.lock && printf '\\n[workspace]\\n' >> Cargo.toml",
    "cargo test --tests --no-fail-fast {v}",
    "--verbose",
    [
        Recipe(
            "passes",
            [("src/eval.rs", "", "".join(f"fn spare{n}() {{ let x = 1; }}\n" for n in range(30)))],
            [],
            modes=PLAIN,
        ),
        Recipe(
            "asserts",
            [
                (
                    "src/display.rs",
                    'write!(formatter, "+{}", self.build)',
                    'write!(formatter, "_{}", self.build)',
                ),
                ("src/eval.rs", "return ver.major > cmp.major;", "return ver.major < cmp.major;"),
            ],
            [
                r"^---- test_display ",
                r"'test_display'.* panicked at",
                r"left: \"1.2.3_build",
                r"right: \"1.2.3\+build",
                r"'test_greater_than'.* panicked at|'test_multiple'.* panicked at",
                r"^(did not match|matched) ",
                r"^test result: FAILED",
            ],
        ),
        Recipe(
            "cascade",
            [
                (
                    "src/eval.rs",
                    "use crate::{Comparator, Op, Version, VersionReq};",
                    "use crate::{Comparater, Version, VersionReq};",
                )
            ],
            [
                r"^error\[E0432\]",
                r"--> src/eval.rs:1:",
                r"^1 \| use crate",
                r"^error: could not compile",
            ],
        ),
        Recipe(
            "noisy",
            [("tests/test_version.rs", "", samples.RUST_NOISY)],
            [
                r"'rounds_half_up'.* panicked at",
                r"assertion `left == right`",
                r"left: 2",
                r"right: 3",
                r"^test result: FAILED",
            ],
        ),
        Recipe(
            "warnings",
            [
                (
                    "src/parse.rs",
                    "",
                    "".join(f"pub fn spare{n}(a: u8) {{ let mut x = 1; }}\n" for n in range(30)),
                ),
                ("src/eval.rs", "return ver.major > cmp.major;", "return ver.major;"),
            ],
            [
                r"^error\[E0308\]",
                r"--> src/eval.rs:66",
                r"return ver.major;",
                r"expected `bool`, found `u64`",
                r"^error: could not compile",
            ],
        ),
    ],
)

PYTEST = Project(
    "pytest",
    "pip install -q --no-deps --no-compile --target . toolz==1.0.0",
    "python -m pytest -p no:cacheprovider toolz/tests/test_[dir][iet][ce]*.py {v}",
    "-vv",
    [
        Recipe(
            "passes",
            [("toolz/tests/test_recipes.py", "", samples.PYTHON_WARNINGS)],
            [],
            modes=("verbose",),
        ),
        Recipe(
            "asserts",
            [
                (
                    "toolz/itertoolz.py",
                    "return itertools.islice(seq, n)\n",
                    "return itertools.islice(seq, n + 1)\n",
                ),
                (
                    "toolz/itertoolz.py",
                    "return len(seq) == len(set(seq))",
                    "return len(seq) == len(sett(seq))",
                ),
                (
                    "toolz/dicttoolz.py",
                    "rv.update(zip(d.keys(), map(func, d.values())))",
                    "rv.update(zip(d.keys(), d.values()))",
                ),
            ],
            [
                r"^_+ test_take _",
                r"^E +AssertionError: assert \['A', 'B', 'C', 'D'\]",
                r"^E +NameError",
                r"^toolz/itertoolz.py:\d+: NameError",
                r"^_+ TestDict.test_valmap _",
                r"^E +assert \{1: 1, 2: 2\} ==",
                r"^toolz/tests/test_dicttoolz.py:\d+: Assert",
                r"^=+ \d+ failed",
            ],
        ),
        Recipe(
            "repeats",
            [("toolz/tests/test_recipes.py", "", samples.PYTHON_REPEATS)],
            [
                r"^_+ test_port\[0\]",
                r"^E +ConnectionRefusedError",
                r"^_+ test_total _",
                r"^E +assert 41 == 42",
                r"test_recipes.py:\d+: AssertionError",
                r"^=+ \d+ failed",
            ],
        ),
        Recipe(
            "chained",
            [
                (
                    "toolz/tests/test_recipes.py",
                    "",
                    samples.PYTHON_CHAIN + "\ndef test_start():\n    start()\n",
                )
            ],
            [
                r"^_+ test_start _",
                r"^E +json.decoder.JSONDecodeError",
                r"^E +RuntimeError",
                r"test_recipes.py:\d+: RuntimeError",
                r"^=+ \d+ failed",
            ],
        ),
        Recipe(
            "import",
            [("toolz/recipes.py", "import itertools", "import itertoolss")],
            [r"^E +ModuleNotFoundError", r"^toolz/recipes.py:1", r"^=+ \d+ errors"],
            modes=PLAIN,
        ),
        Recipe(
            "script",
            [
                (
                    "app.py",
                    "",
                    samples.PYTHON_CHAIN
                    + "\nfor n in range(400):\n    print(f'INFO loaded plugin {n}', flush=True)\nstart()\n",
                )
            ],
            [r"^json.decoder.JSONDecodeError", r"app.py\", line \d+, in load", r"^RuntimeError"],
            "python app.py",
            PLAIN,
        ),
    ],
)

GO = Project(
    "go",
    "go mod download github.com/google/uuid@v1.6.0 && cp -r $(go env GOMODCACHE)/github.com/google/uuid@v1.6.0/. . && chmod -R u+w .",
    "go test {v} ./...",
    "-v",
    [
        Recipe("passes", [], [], modes=("verbose",)),
        Recipe(
            "asserts",
            [
                (
                    "hash.go",
                    "NewHash(md5.New(), space, data, 3)",
                    "NewHash(md5.New(), space, data, 4)",
                ),
                ("uuid.go", "return Version(uuid[6] >> 4)", "return Version(uuid[6] >> 5)"),
            ],
            [
                r"--- FAIL: TestMD5",
                r"MD5: got",
                r"--- FAIL: TestUUID ",
                r"Version\(.*\) got",
                r"--- FAIL: TestRandomUUID ",
                r"Random UUID of version",
                r"^FAIL\s+github",
            ],
        ),
        Recipe(
            "panic",
            [("uuid.go", "encodeHex(buf[9:], uuid)", "encodeHex(buf[19:], uuid)")],
            [r"^--- FAIL", r"^panic: runtime error", r"project/uuid.go:\d+", r"^FAIL\s+github"],
        ),
        Recipe(
            "build",
            [
                ("uuid.go", "func encodeHex(", "func encodeHexx("),
                ("hash.go", "s := h.Sum(nil)", "s, t := h.Sum(nil), 1"),
            ],
            [r"declared and not used", r"undefined: encodeHex", r"build failed"],
            modes=PLAIN,
        ),
        Recipe(
            "timeout",
            [
                (
                    "uuid_test.go",
                    "",
                    "\nfunc TestWaitsForever(t *testing.T) {\n\t<-make(chan int)\n}\n",
                )
            ],
            [
                r"^panic: test timed out",
                r"^TestWaitsForever \(",
                r"project/uuid_test.go:\d+",
                r"^FAIL\s+github",
            ],
            "go test -timeout 2s {v} ./...",
            ("verbose",),
        ),
    ],
)

GCC = Project(
    "gcc",
    crate("lz4-sys", "1.11.1", "liblz4"),
    "make -s -C lib clean >/dev/null; make -k -C lib liblz4.a CFLAGS='-O0 -Wall -Wextra' {v}",
    "V=1",
    [
        Recipe("passes", [("lib/lz4file.c", "", samples.C_WARNINGS)], [], modes=PLAIN),
        Recipe(
            "cascade",
            [("lib/lz4frame.c", "typedef uint32_t U32;", "typedef uint32_t U33;")],
            [r"error: unknown type name .U32", r"static U32 LZ4F_readLE32", r"^make.*Error"],
        ),
        Recipe(
            "warnings",
            [
                (
                    "lib/lz4file.c",
                    "",
                    samples.C_WARNINGS
                    + "int broken(void) { return missing_total; }\n"
                    + samples.C_WARNINGS.replace("spare", "other"),
                )
            ],
            [r"error: .missing_total. undeclared", r"return missing_total", r"^make.*Error"],
        ),
        Recipe(
            "link",
            [
                (
                    "main.c",
                    "",
                    samples.C_WARNINGS
                    + "int checksum(void);\nint main(void) { return checksum(); }\n",
                )
            ],
            [r"undefined reference to .checksum", r"ld returned 1"],
            "make main CFLAGS='-Wall -Wextra'",
            PLAIN,
        ),
        Recipe(
            "template",
            [("sort.cpp", "", samples.CPP_TEMPLATE)],
            [
                r"sort.cpp:\d+:\d+: +required from here",
                r"error: no match for .operator<",
                r"^make.*Error",
            ],
            "make sort",
            PLAIN,
        ),
        Recipe(
            "crash",
            [("crash.c", "", samples.C_CRASH)],
            [r"^indexing shard 731$", r"Segmentation"],
            "make -s crash && ./crash",
            PLAIN,
        ),
    ],
)

JEST = Project(
    "jest",
    "npm install -s jest@29",
    "npx jest -i {v}",
    "--verbose",
    [
        Recipe("passes", [], [], modes=("verbose",)),
        Recipe(
            "asserts",
            [
                ("src/cart.js", "sum + item.price * item.count", "sum + item.price"),
                ("src/cart.js", "currency: 'EUR'", "currency: 'USD'"),
                ("src/cart.js", "user.address.city", "user.adress.city"),
            ],
            [
                r"● cart › adds up the items",
                r"^Expected: 25",
                r"^Received: 15",
                r"cart.test.js:4:",
                r"● cart › writes a receipt",
                r'^- +"currency": "EUR"',
                r'^\+ +"currency": "USD"',
                r"● cart › names the city",
                r"^TypeError",
                r"src/cart.js:\d+:",
                r"^Tests: ",
            ],
        ),
        Recipe(
            "repeats",
            [
                ("src/cart.js", "Math.round(", "Math.rund("),
                ("src/cart.js", "sum + item.price * item.count", "sum + item.price"),
            ],
            [
                r"● rounds 0$",
                r"^TypeError: Math.rund",
                r"src/cart.js:\d+:",
                r"● cart › adds up the items",
                r"^Expected: 25",
                r"^Received: 15",
                r"^Tests: ",
            ],
        ),
        Recipe(
            "import",
            [("src/cart.js", "", "require('./prices');\n")],
            [r"^FAIL", r"Cannot find module './prices'", r"^Test Suites: "],
            modes=("verbose",),
        ),
    ],
    samples.JEST,
)

TSC = Project(
    "tsc",
    package("immer@10.1.1", "typescript@5 @types/node@20"),
    "npx tsc --noEmit --strict --skipLibCheck --target es2020 --moduleResolution node src/immer.ts {v}",
    "--listFiles --extendedDiagnostics",
    [
        Recipe(
            "cascade",
            [("src/internal.ts", './utils/common"', './utils/commons"')],
            [r"error TS2305", r"error TS2307"],
        ),
        Recipe(
            "types",
            [
                ("src/core/scope.ts", "\tdrafts_: any[]", "\tdrafts_: number"),
                ("src/core/scope.ts", "canAutoFreeze_: boolean", "canAutoFreze_: boolean"),
            ],
            [r"error TS2551", r"error TS2339", r"error TS2322"],
        ),
    ],
)

ESLINT = Project(
    "eslint",
    package("minimist@1.2.8", "eslint@9"),
    "npx eslint . {v}",
    "--debug",
    [
        Recipe("passes", [], [], modes=PLAIN),
        Recipe(
            "errors",
            [
                ("test/long.js", "", "\nreport(1);\n"),
                ("test/dash.js", "", "\nif (test == 1) { debugger; }\n"),
            ],
            [
                r"test/long.js$",
                r"'report' is not defined",
                r"test/dash.js$",
                r"Unexpected 'debugger'",
                r"problems \(",
            ],
            modes=("plain", "pty"),
        ),
        Recipe(
            "syntax",
            [("index.js", "", "\nfunction (\n")],
            [r"^/.*/index.js$", r"error +Parsing error", r"problems \("],
            modes=("plain", "pty"),
        ),
    ],
    samples.ESLINT,
)

MAVEN = Project(
    "maven",
    "mvn -q -B test",
    "mvn test {v}",
    "-X",
    [
        Recipe("passes", [], [], modes=("verbose",)),
        Recipe(
            "asserts",
            [
                ("src/main/java/shop/Cart.java", "price * count", "price + count"),
                ("src/main/java/shop/Cart.java", '"8080"', '"80x80"'),
            ],
            [
                r"CartTest.addsUp:\d+ expected",
                r"CartTest.readsPort.* IllegalState",
                r"^Caused by: java.lang.NumberFormat",
                r"Tests run: \d+, Failures: 1, Errors: 1, Skipped: 0$",
            ],
        ),
        Recipe(
            "compile",
            [("src/main/java/shop/Cart.java", "import java.util.List;", "")],
            [r"ERROR.*Cart.java:\[\d+,\d+\] cannot find symbol", r"symbol: +class List"],
        ),
        Recipe(
            "dependency",
            [("pom.xml", "<version>4.13.2</version>", "<version>4.99</version>")],
            [r"ERROR.*Could not resolve dependencies"],
            modes=("plain", "verbose"),
        ),
    ],
    samples.MAVEN,
)

NPM = Project(
    "npm",
    "true",
    "npm install --no-audit {v}",
    "--loglevel silly",
    [
        Recipe(
            "conflict",
            [
                (
                    "package.json",
                    '"dependencies": {',
                    '"dependencies": {"react": "17.0.2", "react-dom": "18.2.0", ',
                )
            ],
            [r"unable to resolve dependency tree", r"Found: react@17", r"peer react@\"\^18"],
        ),
        Recipe(
            "version",
            [("package.json", '"4.18.2"', '"4.99.0"')],
            [r"No matching version found"],
            modes=("verbose",),
        ),
        Recipe(
            "script",
            [
                (
                    "package.json",
                    '"scripts": {',
                    '"scripts": {"postinstall": "node -e \\"require(\'./setup\')\\""',
                )
            ],
            [r"^Error: Cannot find module", r"command sh -c"],
        ),
    ],
    {
        "package.json": '{"name": "shop", "version": "1.0.0", "scripts": {}, "dependencies": {"express": "4.18.2"}}'
    },
)

PIP = Project(
    "pip",
    "true",
    "pip install --dry-run --ignore-installed {v} -r requirements.txt",
    "-v",
    [
        Recipe(
            "conflict",
            [("requirements.txt", "", "requests==2.31.0\nurllib3==1.20\n")],
            [
                r"^ERROR: Cannot install",
                r"The user requested urllib3",
                r"requests 2.31.0 depends on urllib3",
            ],
        ),
        Recipe(
            "version",
            [("requirements.txt", "", "flask\nsix==99\n")],
            [r"No matching distribution"],
            modes=("verbose",),
        ),
        Recipe(
            "build",
            [("requirements.txt", "", "./native\n")],
            [r"fatal error: libfast.h", r"Failed building wheel"],
            "pip install --target site {v} -r requirements.txt",
        ),
    ],
    samples.PIP,
)

PROJECTS = [CARGO, PYTEST, GO, GCC, JEST, TSC, ESLINT, MAVEN, NPM, PIP]
