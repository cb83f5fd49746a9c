"""The types of outcap's keyword arguments. The core holds their defaults and checks them."""

import os
from collections.abc import Mapping, Sequence
from typing import Literal, TypedDict


class CleanOptions(TypedDict, total=False):
    """How bytes become text."""

    terminal: bool | None
    encoding: str | None
    secrets: Sequence[str] | None


class Place(TypedDict, total=False):
    """Where the store is."""

    dir: str | os.PathLike[str] | None


class CleanupOptions(Place, total=False):
    """What `cleanup` removes."""

    max_age_days: float | None
    session: str | None


class StoreOptions(CleanupOptions, total=False):
    """How an output is stored."""

    prefix: str | None
    query_type: str | None
    max_file_bytes: int | None
    max_total_bytes: int | None


class SizeOptions(StoreOptions, total=False):
    """The size and form of a reply, and how its data is stored."""

    inline_threshold_bytes: int | None
    max_output_bytes: int | None
    output_mode: Literal["auto", "inline", "file_ref", "legacy"] | None
    focus: str | None
    hints: Literal["cli", "mcp"] | None
    tool_prefix: str | None


class ReplyOptions(CleanOptions, SizeOptions, total=False):
    """The size and form of a reply, and how its data is cleaned and stored."""


class Window(TypedDict, total=False):
    """Which records a reply is about."""

    offset: int | None
    limit: int | None
    stats_only: bool | None


class SelectOptions(Window, total=False):
    """What is done to JSON before its size is measured: the filter, then the window."""

    jq_filter: str | None
    filter_timeout_ms: int | None


class QueryOptions(SizeOptions, Window, total=False):
    """The options of `query`."""

    timeout_ms: int | None
    secrets: Sequence[str] | None


class FitOptions(ReplyOptions, SelectOptions, total=False):
    """The options of `fit`."""

    exit_code: int | None


class PageOptions(Place, total=False):
    """The options that every page has."""

    line: int | None
    offset: int | None
    limit: int | None
    max_output_bytes: int | None
    hints: Literal["cli", "mcp"] | None
    tool_prefix: str | None


class ReadOptions(PageOptions, total=False):
    """What `read` gives."""

    stream: Literal["stdout", "stderr"] | None


class GrepOptions(PageOptions, total=False):
    """What `grep` looks for."""

    context: int | None
    ignore_case: bool | None
    fixed_strings: bool | None


class DisplayOptions(TypedDict, total=False):
    """What a capture shows."""

    verbosity: Literal["quiet", "normal", "verbose", "debug"] | None
    quiet: bool | None
    verbose: bool | None
    debug: bool | None
    suppress_console: bool | None
    json: bool | None
    no_color: bool | None


class CaptureOptions(DisplayOptions, total=False):
    """How a capture keeps and shows events."""

    secrets: Sequence[str] | None
    max_file_bytes: int | None


class ExecuteOptions(CaptureOptions, total=False):
    """How a command is executed."""

    output_format: Literal["grouped", "json", "default", "simple", "markdown"] | None


class SectionOptions(TypedDict, total=False):
    """How a section is read."""

    cursor: int | None
    color: bool | None


class FormatOptions(TypedDict, total=False):
    """How a format lays out its text."""

    columns: Sequence[str] | None
    width: int | None
    condensed: bool | None
    unicode: bool | None
    pretty: bool | None
    no_color: bool | None
    quiet: bool | None


class FormatFlags(TypedDict, total=False):
    """What a command line said about the format."""

    json: bool | None
    output: str | None
    env: str | None


class RunOptions(ReplyOptions, SelectOptions, total=False):
    """The options of `run`."""

    cwd: str | os.PathLike[str] | None
    env: Mapping[str, str | None] | None
    input: str | bytes | bytearray | memoryview | None
    timeout_ms: int | None
    pty: bool | None
    echo: bool | None


class PrintsOptions(FitOptions, total=False):
    """The options of `capture`."""

    fd: bool | None
    stderr: bool | None
    echo: bool | None


class ToolsOptions(ReplyOptions, total=False):
    """How the results of an MCP server's tools are bounded."""

    exempt: list[str] | None
    thresholds: dict[str, int] | None
    record_tools: list[str] | None


class WrapOptions(ToolsOptions, total=False):
    """The options of `outcap.mcp.wrap`."""

    prints: Literal["stdout", "all", "none"] | None
