import hashlib
import io
import shutil
import tarfile
import threading
import zipfile
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest
from PIL import Image

from mmseg_edge.cli import main
from mmseg_edge.prepare import RECIPES
from mmseg_edge.prepare.scenes import write_scenes

SIZES = {"train": 3, "val": 1, "test": 2}


@pytest.fixture
def source(tmp_path, monkeypatch):
    recipe = RECIPES["bsds500"]
    parts = {key: replace(part, count=SIZES[Path(key).name]) for key, part in recipe.parts.items()}
    monkeypatch.setitem(RECIPES, "bsds500", replace(recipe, parts=parts))
    write_scenes(tmp_path / "source/BSR/BSDS500/data", SIZES, shape=(24, 32))
    (tmp_path / "source/BSR/BSDS500/data/images/train/Thumbs.db").write_text("stray")
    return tmp_path / "source"


@pytest.fixture
def prepare(tmp_path):
    def run(source, *flags):
        root = tmp_path / "root"
        return main(["prepare", "bsds500", f"--source={source}", f"--data-root={root}", *flags])

    return run


@pytest.fixture
def refused(prepare, tmp_path, capsys):
    """Prepare, expect a failure that leaves nothing behind, and return its message."""

    def run(*args):
        assert prepare(*args) == 1
        assert not list(tmp_path.glob("root/*"))
        return capsys.readouterr().err

    return run


@pytest.fixture
def server(tmp_path):
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as httpd:
        threading.Thread(target=httpd.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{httpd.server_port}"
        httpd.shutdown()


def pack(source, kind="gztar"):
    return Path(shutil.make_archive(str(source), kind, source))


def contents(folder):
    files = [path for path in folder.rglob("*") if path.suffix in (".png", ".mat")]
    return {path.relative_to(folder): path.read_bytes() for path in files}


@pytest.mark.parametrize("kind", [None, "gztar", "tar", "zip"])
def test_every_kind_of_source_gives_the_same_folder(source, prepare, tmp_path, kind):
    assert prepare(pack(source, kind) if kind else source) == 0
    assert [path.name for path in (tmp_path / "root").iterdir()] == ["bsds500"]
    assert contents(tmp_path / "root/bsds500") == contents(source / "BSR/BSDS500/data")


def test_a_download_must_have_the_right_checksum(source, prepare, refused, server, capsys):
    archive = pack(source)
    assert "wrong checksum" in refused(f"{server}/{archive.name}")
    assert "cannot download" in refused(f"{server}/absent.tgz")
    checksum = hashlib.sha256(archive.read_bytes()).hexdigest()
    assert prepare(f"{server}/{archive.name}", "--sha256", checksum) == 0
    assert "100%" in capsys.readouterr().err


def test_a_local_archive_is_checked_on_request(source, refused):
    assert "wrong checksum" in refused(pack(source), "--sha256", "0" * 64)


@pytest.mark.parametrize("kind", ["gztar", "zip"])
@pytest.mark.parametrize("kept", [0, 100, 9000, -4])
def test_a_truncated_archive_is_refused(source, refused, kind, kept):
    archive = pack(source, kind)
    archive.write_bytes(archive.read_bytes()[:kept])
    assert "truncated" in refused(archive)


@pytest.mark.parametrize("name", ["../../../escaped", "{tmp}/escaped", "a\\..\\..\\escaped"])
@pytest.mark.parametrize("kind", ["tar", "zip", "link"])
def test_a_member_that_escapes_is_refused(source, refused, tmp_path, name, kind):
    name = name.format(tmp=tmp_path)
    archive = pack(source, "zip" if kind == "zip" else "tar")
    if kind == "zip":
        with zipfile.ZipFile(archive, "a") as zipped:
            zipped.writestr(name, "")
    else:
        member = tarfile.TarInfo(name)
        if kind == "link":
            member.name, member.type, member.linkname = "link", tarfile.SYMTYPE, name
        with tarfile.open(archive, "a") as tar:
            tar.addfile(member, io.BytesIO())
    assert "escapes" in refused(archive)
    assert not (tmp_path / "escaped").exists()


def test_an_oversized_archive_is_refused(source, refused, monkeypatch):
    monkeypatch.setitem(RECIPES, "bsds500", replace(RECIPES["bsds500"], max_bytes=5000))
    assert "limit" in refused(pack(source))


def test_a_damaged_source_is_refused(source, refused):
    data = source / "BSR/BSDS500/data"
    write_scenes(source.with_name("other"), {"val": 1}, shape=(32, 24))
    shutil.copy(source.with_name("other") / "images/val/0000.png", data / "images/val/0003.png")
    assert "differ in size" in refused(source)
    (data / "images/train/0000.png").write_text("")
    assert "0000.png: cannot be read" in refused(source)
    (data / "images/train/0000.png").unlink()
    (data / "groundTruth/train/0000.mat").unlink()
    Image.new("RGB", (32, 24)).save(data / "images/val/0003.png")
    assert "are 2 train images" in refused(source)
    assert "train labels are missing" in refused(data / "images")


def test_an_existing_folder_is_never_overwritten(source, prepare, tmp_path):
    assert prepare(source) == prepare(source) == 0
    (tmp_path / "root/bsds500/images/val/0003.png").unlink()
    before = contents(tmp_path / "root")
    assert prepare(source) == 1
    assert contents(tmp_path / "root") == before


def test_the_real_dataset(real_data, prepare, tmp_path):
    assert prepare(real_data / "BSR") == 0
    assert len(list(tmp_path.glob("root/bsds500/*/*/*"))) == 1000
