"""The command line: `ctrviz compare`, `ctrviz train` and `ctrviz predict`."""

import os
import sys
from collections.abc import Sequence
from io import TextIOWrapper

from ctrviz.cli import commands
from ctrviz.cli.arguments import make_parser


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, TextIOWrapper):
        # On Windows, a pipe would lack most characters, and double a CSV's \r.
        sys.stdout.reconfigure(encoding="utf-8", newline="\n")
    options = make_parser().parse_args(arguments)
    try:
        getattr(commands, options.command)(options)
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (ValueError, OSError, MemoryError, FloatingPointError) as error:
        print("ctrviz:", *str(error).split(), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
