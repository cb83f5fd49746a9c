"""Formats the records of a file. Tables are made from lists of cells, and YAML from dicts."""

import io
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import outcap
import yaml
from rich.console import Console
from rich.table import Table
from tabulate import tabulate
from timer import Job, main


def job(render: Callable[[list[Any], list[str], list[list[Any]]], str]) -> Callable[[str], Job]:
    def prepare(path: str) -> Job:
        records = [json.loads(line) for line in Path(path).read_bytes().splitlines()]
        headers, rows = list(records[0]), [list(record.values()) for record in records]
        return lambda: render(
            records, headers, rows
        ), lambda text: text.count("server-") == len(rows)

    return prepare


def rich(_: object, headers: list[str], rows: list[list[Any]]) -> str:
    table, text = Table(*headers), io.StringIO()
    for row in rows:
        table.add_row(*map(str, row))
    Console(file=text, width=200).print(table)
    return text.getvalue()


main(
    {
        "table": job(lambda _, headers, rows: outcap.format_table(headers, rows)),
        "tabulate": job(lambda _, headers, rows: tabulate(rows, headers)),
        "rich": job(rich),
        "yaml": job(lambda records, *_: outcap.format(records, "yaml")),
        "PyYAML": job(
            lambda records, *_: yaml.dump(
                records, Dumper=yaml.CSafeDumper, sort_keys=False, allow_unicode=True
            )
        ),
    }
)
