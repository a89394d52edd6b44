"""List the models that go by a name, with their size, scores and terms."""

from argparse import ArgumentParser, Namespace

from ..paths import bundled_model


def add_arguments(parser: ArgumentParser) -> None:
    """It takes none."""


def run(args: Namespace) -> None:
    from ..prediction.catalog import MODELS

    for name, model in MODELS.items():
        scores = ", ".join(f"{key} {value:.3f}" for key, value in model.bsds500_test.items())
        print(
            f"{name}\n  {model.description}",
            f"Size:   {bundled_model('.onnx').stat().st_size / 1e6:.1f} MB, in the package",
            f"Scores: {scores} on BSDS500 test",
            f"Terms:  {model.terms}",
            sep="\n  ",
        )
    print("\n--model also takes a checkpoint, or an exported .onnx or .safetensors file.")
