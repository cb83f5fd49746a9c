"""An argparse CLI that serves itself from its top level."""

import argparse

from outcap.mcp import serve_cli

parser = argparse.ArgumentParser("notes")
say = parser.add_subparsers().add_parser("say")
say.add_argument("word")
say.add_argument("--times", type=int, default=1)
say.set_defaults(func=lambda args: print(f"{args.word}\n" * args.times))
serve_cli(parser)
