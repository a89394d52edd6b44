"""Print the folder that holds the shipped configs."""

from argparse import ArgumentParser, Namespace

from ..paths import configs_folder


def add_arguments(parser: ArgumentParser) -> None:
    """It takes none."""


def run(args: Namespace) -> None:
    print(configs_folder())
