"""List the models that go by a name, with their size, scores and terms."""

from argparse import ArgumentParser, Namespace

from ..paths import packaged


def add_arguments(parser: ArgumentParser) -> None:
    """It takes none."""


def run(args: Namespace) -> None:
    from ..prediction.catalog import MODELS, TERMS

    for name, model in MODELS.items():
        scores = ", ".join(f"{key} {value:.3f}" for key, value in model.bsds500_test.items())
        print(
            f"{name}\n  {model.description}",
            f"Size:   {packaged(name).stat().st_size / 1e6:.1f} MB, in the package",
            f"Needs:  {model.needs}",
            f"Scores: {scores} on BSDS500 test",
            f"Saw:    {model.saw}",
            f"Terms:  {TERMS}",
            sep="\n  ",
        )
    print("\n--model also takes a checkpoint, or an exported .onnx or .safetensors file.")
