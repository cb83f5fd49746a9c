"""Seeded logs of many shapes, which nothing was tuned on."""

import random
from collections.abc import Callable
from pathlib import Path

from harness import made

WORDS = (
    "compiling linking resolved fetching cache worker module request session index queue "
    "package handler started finished checking src/main.rs lib/util.js 200 GET v1.4.2 ok"
)
WIDE = "編譯 依存関係 다운로드 完了 テスト 🍋 ✅ 👩‍💻 données größe"


def words(rng: random.Random, source: str = WORDS) -> str:
    return " ".join(rng.choices(source.split(), k=rng.randint(3, 12)))


def plain(rng: random.Random, n: int) -> str:
    level = "ERROR" if rng.random() < 0.002 else "INFO"
    return f"12:{n // 60 % 60:02}:{n % 60:02} {level} {words(rng)} ({rng.randint(1, 999)} ms)\n"


def coloured(rng: random.Random, n: int) -> str:
    return f"\x1b[2m#{n}\x1b[0m \x1b[1;32m{rng.choice(WORDS.split())}\x1b[0m {words(rng)}\n"


def progress(rng: random.Random, n: int) -> str:
    bar = f"\r\x1b[K{n % 100:3}% [{'=' * (n % 100 // 4):25}] {rng.randint(1, 99)} MB/s"
    return bar + "\n" * (n % 100 == 99)


SHAPES: dict[str, Callable[[random.Random, int], str]] = {
    "plain": plain,
    "coloured": coloured,
    "progress": progress,
    "CJK and emoji": lambda rng, n: f"{n} {words(rng, WIDE)}\n",
    "one line": lambda rng, n: words(rng) + " ",
    "tiny lines": lambda rng, n: f"{n % 100}\n",
    "all errors": lambda rng, n: f"src/f{n}.c:{n % 900}:7: error: {words(rng)} failed\n",
}


def log(shape: str, size: int) -> Path:
    """A file of about `size` bytes. Past 4 MB, its text repeats."""

    def write(path: Path) -> None:
        rng, block, count = random.Random(shape), bytearray(), 0
        while len(block) < min(size, 4_000_000):
            block += SHAPES[shape](rng, count).encode()
            count += 1
        with path.open("wb") as file:
            file.writelines([block] * max(1, round(size / len(block))))

    return made(f"{shape.replace(' ', '-')}-{size}.log", write)


def size_name(size: int) -> str:
    unit, name = next(pair for pair in [(10**6, "MB"), (1000, "KB"), (1, "B")] if size >= pair[0])
    return f"{size // unit} {name}"
