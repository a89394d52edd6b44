"""The `mmseg-edge` command. Sub-commands import what they need only when they run."""

import argparse
import sys
from collections.abc import Sequence

from .. import __version__
from . import compare, configs, demo, detect, evaluate, export, plot, prepare, reproduce

_COMMANDS = {
    "detect": detect,
    "export": export,
    "prepare": prepare,
    "eval": evaluate,
    "compare": compare,
    "plot": plot,
    "reproduce": reproduce,
    "demo": demo,
    "configs": configs,
}


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser("mmseg-edge", description="Learned edge detection.")
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, module in _COMMANDS.items():
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.add_arguments(command)
        command.set_defaults(run=module.run)

    args = parser.parse_args(argv)
    try:
        args.run(args)
    except (OSError, ValueError) as error:
        print(f"mmseg-edge: error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
