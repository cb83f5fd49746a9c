"""A click CLI that serves itself as a subcommand."""

import click
from outcap.mcp import serve_cli


@click.group("notes")
def notes():
    pass


@notes.command()
@click.argument("word")
@click.option("--times", type=int, default=1)
def say(word, times):
    click.echo(f"{word}\n" * times)


@notes.command()
def mcp():
    serve_cli(notes)


notes()
