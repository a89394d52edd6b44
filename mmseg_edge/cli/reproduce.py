"""Train, test and print a table of either paper, beside the paper's own figures."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import redirect_stdout
from dataclasses import replace
from pathlib import Path
from typing import TextIO

from ..extras import import_training_extra, require_training_extra
from .startup import heavy_imports


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("table", nargs="?", type=str.lower, help="such as ranked-2 or afpn-4; none lists them all")
    add("--dry-run", action="store_true", help="only list the runs, and any missing data")
    add("--gains", action="store_true", help="print each claimed gain, with its paired interval")
    add("--format", choices=["markdown", "csv", "latex"], default="markdown")
    add("--work-dir", type=Path, default=Path("work_dirs/reproduce"), help="default: %(default)s")

    add = parser.add_argument_group("how much to run").add_argument
    add(
        "--scale",
        choices=["full", "reduced", "smoke"],
        default="full",
        help="as published (the default); ResNet-18 for 2,000 steps with 3 seeds; or 2 steps",
    )
    add("--steps", type=int, help="train for this many steps instead")
    add("--seeds", type=int, help="train each row this many times instead")
    add("--rows", nargs="+", metavar="WORD", help="only the rows with one of these in their names")
    add("--val", action="store_true", help="train on train alone, and score on val")
    add("--cfg-options", nargs="+", default=[], metavar="KEY=VALUE", help="override every config")

    add = parser.add_argument_group("several GPUs").add_argument
    add("--gpus", type=int, default=1, help="how many to use, for as many runs side by side")
    add("--launcher", choices=["none", "pytorch", "slurm"], default="none", help="slurm uses srun")
    add("--gpus-per-run", type=int, default=1, help="split each run's batch; changes the recipe")
    add("--gpus-per-node", type=int, help="for Slurm, of one run (default: all on one node)")
    add("--srun-args", default="", help="for Slurm, as in --srun-args='-p gpu'")


def run(args: Namespace) -> None:
    output = sys.stdout
    # OpenMMLab logs to the standard output, which belongs to the table.
    with redirect_stdout(sys.stderr):
        _run(args, output)


def _run(args: Namespace, output: TextIO) -> None:
    require_training_extra()
    from ..apis.reproduce.tables import read_tables

    tables = read_tables()
    if args.table is None:
        print(*(f"{name:9} {table.title}" for name, table in tables.items()), sep="\n", file=output)
        return
    if args.table not in tables:
        raise ValueError(f"there is no table {args.table!r}, only {', '.join(tables)}")
    table = tables[args.table].narrowed(args.rows or [""])
    if args.gains:
        table.comparisons()
    counts = {name: n for name in ("steps", "seeds") if (n := getattr(args, name)) is not None}
    if min(counts.values(), default=1) < 1:
        raise ValueError("--steps and --seeds must be 1 or more")

    with heavy_imports():
        import_training_extra()
        from ..apis.reproduce.launch import Launcher
        from ..apis.reproduce.reproduction import Reproduction
        from ..apis.reproduce.scales import SCALES

    reproduction = Reproduction(
        table,
        replace(SCALES[args.scale], **counts),
        args.work_dir,
        Launcher(args.launcher, args.gpus, args.gpus_per_run, args.gpus_per_node, args.srun_args),
        _parse_options(args.cfg_options),
        split="val" if args.val else None,
    )
    print(reproduction.plan(), file=output if args.dry_run else sys.stderr, flush=True)
    if args.dry_run:
        reproduction.check_data()
    else:
        reproduction.run()
        report = reproduction.gains() if args.gains else reproduction.scores()
        print(getattr(report, args.format)(), end="", file=output)


def _parse_options(pairs: list[str]) -> dict:
    from mmengine.config import DictAction

    if faulty := [pair for pair in pairs if "=" not in pair]:
        raise ValueError(f"--cfg-options takes KEY=VALUE, not {faulty[0]!r}")
    parsed = Namespace()
    DictAction([], "options")(None, parsed, pairs)
    return parsed.options
