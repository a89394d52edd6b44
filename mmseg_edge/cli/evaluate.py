"""Score a folder of edge maps with the BSDS boundary benchmark."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from .settings import add_settings, given_settings
from .startup import heavy_imports

if TYPE_CHECKING:
    from ..benchmark import Result, Scores


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("maps", type=Path, help="a folder of PNG, JPEG, TIFF, .npy or .mat files")
    parser.add_argument("ground_truth", type=Path, help="a folder of labels of the same names")
    add_settings(parser)
    add = parser.add_argument_group("results").add_argument
    add("--by-certainty", action="store_true", help="also score at six levels of agreement")
    add("--crisp", action="store_true", help="also score with no NMS and no thinning")
    add("--regions", action="store_true", help="also score as regions: covering, PRI and VI")
    add("--per-image", action="store_true", help="also print each image's scores")
    add("--json", type=Path, metavar="FILE", help="write everything, for `compare` and `plot`")
    add("--matlab", type=Path, metavar="FOLDER", help="write MATLAB's three eval_bdry*.txt files")
    add("--error-maps", type=Path, metavar="FOLDER", help="draw the worst images' errors")
    add("--worst", type=int, default=10, metavar="N", help="how many (default: %(default)s)")


def run(args: Namespace) -> None:
    with heavy_imports():
        from ..benchmark import evaluate_folders, write_matlab_files, write_result
        from ..benchmark.error_maps import write_error_maps
        from ..benchmark.evaluation import split_settings
        from ..io import MapFolder

    _check_outputs(args)
    settings = given_settings(args)
    # First, as it is the one more likely to refuse the files.
    regions = args.regions and _score_regions(args, settings.get("only"))
    result = evaluate_folders(args.maps, args.ground_truth, workers=args.workers, **settings)
    # Neither a closed pipe nor a folder that cannot be written may cost the other output.
    try:
        if args.json:
            write_result(args.json, result)
        if args.matlab:
            write_matlab_files(args.matlab, result)
    finally:
        if args.per_image:
            _print_images(result)
        print(result.describe(settings.get("thick_labels") == "thin"))
        _print_scores(result)
        if regions:
            print(regions)
    if args.error_maps:
        settings.pop("only", None)
        folder = MapFolder(args.maps, args.ground_truth, split_settings(settings)[1], result.names)
        paths = write_error_maps(args.error_maps, folder, result, args.worst)
        print("\nHits in black, false alarms in orange, misses in blue:", *paths, sep="\n")


def _score_regions(args: Namespace, only: list[str] | None) -> str:
    from ..benchmark.region_scores import evaluate_region_folders

    scores = evaluate_region_folders(args.maps, args.ground_truth, only, args.workers)
    rows = (
        f"{name:16}{best.ods:8.4f}{best.ois:8.4f}{best.threshold:11.2f}"
        for name, best in zip(("covering", "PRI", "VI"), scores, strict=True)
    )
    return "\n".join([f"\n{'':16}     ODS     OIS  threshold", *rows])


def _check_outputs(args: Namespace) -> None:
    from ..benchmark.matlab_files import check_matlab_folder
    from ..benchmark.result_files import check_result_path

    if args.worst < 1:
        raise ValueError(f"--worst must be 1 or more, not {args.worst}")
    if args.json and (args.json.suffix.lower() != ".json" or args.json.is_dir()):
        raise ValueError(f"--json needs the name of a .json file, not {args.json}")
    for folder in args.matlab, args.error_maps:
        if folder and folder.is_file():
            raise ValueError(f"{folder} is a file, but must be a folder")
    if args.json:
        check_result_path(args.json)
    if args.matlab:
        check_matlab_folder(args.matlab)
    if args.error_maps and (
        args.error_maps.resolve() == args.maps.resolve()
        or args.error_maps.resolve().is_relative_to(args.ground_truth.resolve())
    ):
        raise ValueError(f"pictures in {args.error_maps} would pass for input; choose another")


def _print_images(result: "Result") -> None:
    print("     F  recall  precision  threshold  image")
    for name, best in result.images.items():
        print(
            f"{best.f:6.4f}{best.recall:8.4f}{best.precision:11.4f}{best.threshold:11.3f}  {name}"
        )
    print()


def _print_scores(result: "Result") -> None:
    from ..benchmark import intervals

    notes = f"at threshold {result.threshold:.3f}", "", f"up to recall {result.max_recall:.3f}"
    for (name, (value, low, high)), note in zip(intervals(result).items(), notes, strict=True):
        print(f"{name.upper():3} {value:.4f}  95% in [{low:.4f}, {high:.4f}]  {note}".rstrip())

    rows: dict[str, Scores] = {
        f"certainty {'>=' if level else '> '} {level:.1f}": scores
        for level, scores in result.by_certainty.items()
    }
    if result.crisp:
        rows["crisp"] = result.crisp
    if rows:
        print(f"\n{'':16}     ODS     OIS      AP")
    for name, scores in rows.items():
        print(f"{name:16}{scores.ods:8.4f}{scores.ois:8.4f}{scores.ap:8.4f}")
    if result.average_crispness is not None:
        print(f"average crispness {result.average_crispness:.4f}")
