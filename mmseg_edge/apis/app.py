"""A page for trying a model in the browser. It serves this machine alone."""

import io
import logging
import mimetypes
import secrets
import socket
from threading import Lock
from typing import Any

from PIL import Image

from ..extras import import_extra
from ..io import decoding
from ..io.photos import decode_photo
from ..io.source_marks import mark_of_contents
from ..prediction import Prediction, Predictor
from ..prediction.detail import LEVELS
from ..prediction.network import Photo
from .rendering import Rendering

HOST = "127.0.0.1"
MAX_UPLOAD_MEGABYTES = 200
# One for each open tab, or so.
_PHOTOS_KEPT = 4
_PREVIEW_SIDE = 1600
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob: data:; "
    "frame-ancestors 'none'",
    "Cache-Control": "no-store",
}


def create_app(predictor: Predictor) -> Any:
    """A Flask application. It runs the network once for each photo, and keeps a few in memory."""
    flask = import_extra("flask", "app")
    app = flask.Flask(__name__, static_folder="page", static_url_path="")
    # Any other name in a request is a foreign site's, pointed at this machine.
    app.config["TRUSTED_HOSTS"] = [HOST, "localhost"]
    app.config["MAX_CONTENT_LENGTH"] = MAX_UPLOAD_MEGABYTES * 1_000_000
    photos: dict[str, tuple[Prediction, Photo, str]] = {}
    adding, traits, request = Lock(), predictor.network.traits, flask.request

    def kept(key: str) -> tuple[Prediction, Photo, str]:
        return photos.get(key) or flask.abort(404, "the photo is no longer kept; drop it again")

    @app.get("/")
    def page() -> Any:
        return app.send_static_file("index.html")

    # Browsers let other sites send a POST, but no PUT.
    @app.put("/photos")
    def add_photo() -> Any:
        contents = request.get_data()
        with decoding():
            photo = decode_photo(io.BytesIO(contents))
        with adding:
            key = secrets.token_urlsafe()
            photos[key] = predictor.predict([photo])[0], photo, mark_of_contents(contents)
            for old in list(photos)[:-_PHOTOS_KEPT]:
                del photos[old]
        levels = LEVELS if traits.outer_levels else [predictor.detail]
        thresholds = [traits.threshold_at(each) for each in levels]
        return {"key": key, "side": max(photo.shape[:2]), "thresholds": thresholds}

    @app.get("/photos/<key>/photo.jpg")
    def preview(key: str) -> Any:
        """As the network saw it. A browser may not know the file's format."""
        image, contents = Image.fromarray(kept(key)[1]), io.BytesIO()
        image.thumbnail((_PREVIEW_SIDE, _PREVIEW_SIDE))
        image.save(contents, "JPEG", quality=90)
        return flask.Response(contents.getvalue(), mimetype="image/jpeg")

    @app.get("/photos/<key>/drawing.<any(png, svg):suffix>")
    def drawing(key: str, suffix: str) -> Any:
        prediction, photo, mark = kept(key)
        detail, threshold, width = (
            float(request.args[name]) for name in ("detail", "threshold", "width")
        )
        rendering = Rendering("svg" if suffix == "svg" else "binary", threshold, True, 8, width)
        contents = rendering.file(prediction.at(detail), photo, mark)
        return flask.Response(contents, mimetype=mimetypes.types_map[f".{suffix}"])

    @app.errorhandler(ValueError)
    @app.errorhandler(404)
    @app.errorhandler(413)
    def refuse(error: Any) -> Any:
        status = getattr(error, "code", 400)
        text = f"it is past the limit of {MAX_UPLOAD_MEGABYTES} MB" if status == 413 else error
        return {"error": str(getattr(text, "description", text))}, status

    @app.after_request
    def restrict(response: Any) -> Any:
        response.headers.update(_HEADERS)
        return response

    return app


def open_server(predictor: Predictor, port: int) -> Any:
    """A server that listens already, on the port 0 at any free one. Call its `serve_forever`."""
    app = create_app(predictor)
    from werkzeug.serving import make_server

    logging.getLogger("werkzeug").setLevel(logging.WARNING)
    try:
        # Werkzeug would end the process if the port were taken.
        listener = socket.create_server((HOST, port))
    except (OSError, OverflowError) as error:
        raise OSError(f"cannot use the port {port}; choose another with --port ({error})") from None
    with listener:
        return make_server(HOST, port, app, threaded=True, fd=listener.fileno())
