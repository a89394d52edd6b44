import base64
import io
import shutil
import socket
from pathlib import Path
from threading import Thread

import numpy as np
import pytest
from downloads import save, scene
from PIL import Image

from mmseg_edge.apis.app import create_app, open_server
from mmseg_edge.cli import main
from mmseg_edge.networks import open_network
from mmseg_edge.prediction import Predictor, Sizing

pytest.importorskip("flask")
CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
DROP = """async ([name, contents]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([Uint8Array.from(atob(contents), c => c.charCodeAt(0))], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""
RENDER = """async () => {
  const image = document.getElementById("drawing");
  await image.decode();
  const canvas = Object.assign(document.createElement("canvas"), { width: 90, height: 70 });
  canvas.getContext("2d").drawImage(image, 0, 0, 90, 70);
  return canvas.toDataURL().split(",")[1];
}"""


@pytest.fixture(autouse=True)
def _one_photo(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(Path("a.png"), scene("a")[0])


@pytest.fixture
def predictor():
    return Predictor(open_network("bundled", "cpu"), Sizing())


@pytest.fixture
def address(predictor):
    with open_server(predictor, 0) as server:
        assert server.socket.getsockname()[0] == "127.0.0.1"
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.port}/"
        server.shutdown()


@pytest.fixture
def page():
    api = pytest.importorskip("playwright.sync_api")
    if not CHROMIUM:
        pytest.skip("there is no Chromium")
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM).new_page()


def test_in_a_browser(page, address, predictor, monkeypatch):
    runs, requests, errors, score = [], [], [], predictor.network.score
    monkeypatch.setattr(predictor.network, "score", lambda each: runs.append(1) or score(each))
    page.on("request", lambda each: requests.append(each.url))
    page.on("pageerror", lambda each: errors.append(each))
    page.goto(address)
    page.evaluate(DROP, ["<b>notes.png", base64.b64encode(b"text").decode()])
    page.get_by_text("<b>notes.png: cannot be read").wait_for()

    page.evaluate(DROP, ["a.png", base64.b64encode(Path("a.png").read_bytes()).decode()])
    page.get_by_label("Detail").fill("1")
    own = predictor.network.traits.threshold_at(1)
    assert float(page.get_by_role("slider").nth(1).input_value()) == round(own, 2)
    page.locator("#threshold").fill("0.4")
    page.locator("#width").fill("3")
    page.locator("#drawing[data-shows$='detail=1&threshold=0.4&width=3']").wait_for()

    flags = "--detail=1", "--threshold=0.4", "--line-width=3", "--dark", "--device=cpu"
    for suffix in "png", "svg":
        with page.expect_download() as download:
            page.get_by_text(f"Download {suffix.upper()}").click()
        assert download.value.suggested_filename == f"a-edges.{suffix}"
        assert main(["detect", "a.png", f"--out=b.{suffix}", *flags]) == 0
        assert download.value.path().read_bytes() == Path(f"b.{suffix}").read_bytes()
    shown = np.array(Image.open(io.BytesIO(base64.b64decode(page.evaluate(RENDER)))))[..., 3] > 127
    drawn = np.array(Image.open("b.png")) < 128
    assert (shown & drawn).sum() > 0.8 * (shown | drawn).sum() > 100
    assert (runs, errors) == ([1], [])
    assert all(each.removeprefix("blob:").startswith(address) for each in requests)


def test_it_refuses_other_sites_bad_settings_and_forgotten_photos(predictor):
    client, photo = create_app(predictor).test_client(), Path("a.png").read_bytes()
    assert client.get("/", headers={"Host": "example.org"}).status_code == 400
    assert client.post("/photos", data=photo).status_code == 405
    huge = client.put("/photos", data=photo, environ_overrides={"CONTENT_LENGTH": str(10**9)})
    assert "200 MB" in huge.json["error"]
    first, *_, last = (client.put("/photos", data=photo).json["key"] for _ in range(5))
    drawing = "/photos/{}/drawing.png?detail=0.5&threshold=0.3&width={}".format
    assert client.get(drawing(last, 2)).status_code == 200
    assert "line width" in client.get(drawing(last, "nan")).json["error"]
    assert "drop it again" in client.get(drawing(first, 2)).json["error"]


def test_a_taken_port_is_named(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["app", "--no-browser", f"--port={taken.getsockname()[1]}"]) == 1
    assert "--port" in capsys.readouterr().err
