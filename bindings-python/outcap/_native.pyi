from collections.abc import Mapping
from typing import Any, TypeAlias

from ._reply import Reply

_Options: TypeAlias = Mapping[str, object]

VERSION: str

def main(args: list[str]) -> int: ...

# src/fit.rs
def fit(data: object, options: _Options) -> Reply: ...

# src/store.rs
def read(id: str, options: _Options) -> Any: ...
def grep(id: str, pattern: str, options: _Options) -> Reply: ...
def cleanup(options: _Options) -> Reply: ...

# src/text.rs
def clean(text: str | bytes, options: _Options) -> str: ...
