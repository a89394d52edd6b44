"""The `mmseg-edge` command. Sub-commands import what they need only when they run."""

import argparse
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from .. import __version__
from . import (
    app,
    compare,
    configs,
    demo,
    detect,
    evaluate,
    export,
    models,
    plot,
    prepare,
    reproduce,
)

_COMMANDS = {
    "detect": detect,
    "app": app,
    "models": models,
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
        with _cleaning_up_when_terminated():
            args.run(args)
    except (ImportError, OSError, ValueError) as error:
        print(f"mmseg-edge: error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


@contextmanager
def _cleaning_up_when_terminated() -> Iterator[None]:
    """Let `kill` or a closed terminal unwind as Ctrl-C does, and leave no unfinished files."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    # Windows has no SIGHUP, and `nohup` has it ignored.
    numbers = {signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)}
    earlier = {each: signal.getsignal(each) for each in numbers}
    for each in numbers:
        if earlier[each] != signal.SIG_IGN:
            signal.signal(each, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        for each, handler in earlier.items():
            signal.signal(each, handler)
