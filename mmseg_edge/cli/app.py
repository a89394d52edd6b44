"""Try a model in the browser: drop a photo, adjust its drawing, and download it."""

from argparse import ArgumentParser, Namespace
from threading import Thread

from ..paths import BUNDLED
from .startup import heavy_imports


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--model", default=BUNDLED, help="bundled (default), large, or a model's file")
    add("--device", help="such as cpu or cuda:1 (default: a GPU, if there is one)")
    add("--port", type=int, default=7870, help="0 takes any free one (default: %(default)s)")
    add("--no-browser", action="store_true", help="only print the page's address")


def run(args: Namespace) -> None:
    with heavy_imports():
        import webbrowser

        from ..apis.app import HOST, open_server
        from ..networks import open_network
        from ..prediction import Predictor, Sizing

        predictor = Predictor(open_network(args.model, args.device), Sizing())
    with open_server(predictor, args.port) as server:
        address = f"http://{HOST}:{server.port}"
        print(f"The page is at {address}, for this machine only. Ctrl-C stops it.", flush=True)
        if not args.no_browser:
            # A browser in the terminal would not return until it had been served.
            Thread(target=webbrowser.open, args=[address], daemon=True).start()
        server.serve_forever()
