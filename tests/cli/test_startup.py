"""What a fresh process imports and compiles."""

import shutil
import subprocess
import sys

import pytest
from commands import REPOSITORY, run

THIN = """
import numpy
from mmseg_edge.benchmark import thinning
assert thinning.thin(numpy.ones((3, 5), bool)).sum() == 3
print(thinning.__file__, "compiled" if thinning.thin_prefixes.stats.cache_misses else "cached")
"""


def imported_by(code):
    return set(run(sys.executable, "-c", f"import sys; {code}; print(*sys.modules)").split())


def test_the_help_imports_nothing_heavy():
    assert not imported_by("import mmseg_edge.cli") & {"numpy", "torch", "yaml"}


def test_soft_maps_are_scored_without_torch():
    code = "import numpy as n, mmseg_edge.benchmark as b; b.evaluate([n.eye(9)], [[n.eye(9)]])"
    assert "torch" not in imported_by(code)


def test_detecting_imports_only_what_it_needs():
    code = "import numpy, mmseg_edge.apis as a; e = a.EdgeInferencer(device='cpu')"
    code += "; e(numpy.eye(9)); e.strokes(numpy.eye(9))"
    assert not imported_by(code) & {"av", "matplotlib", "numba", "onnx", "scipy", "torch", "tqdm"}


def test_importing_prints_nothing():
    code = "import mmseg_edge.apis, mmseg_edge.plugin"
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True)
    assert result.stdout + result.stderr == b""


@pytest.mark.skipif(sys.platform != "linux", reason="the user's cache folder is elsewhere")
@pytest.mark.parametrize(("home", "outcome"), [("home", "cached"), ("blocked", "compiled")])
def test_kernels_are_cached_beside_a_read_only_package_if_anywhere(
    tmp_path, monkeypatch, home, outcome
):
    package = tmp_path / "mmseg_edge"
    skipped = shutil.ignore_patterns("__pycache__", "bundled.*", ".mim")
    shutil.copytree(REPOSITORY / "mmseg_edge", package, ignore=skipped)
    # A file in a folder's place stops root too, unlike permissions.
    for blocked in package / "benchmark/__pycache__", tmp_path / "blocked":
        blocked.touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / home))
    monkeypatch.delenv("NUMBA_CACHE_DIR", raising=False)
    if outcome == "cached":
        assert run(sys.executable, "-c", THIN, cwd=tmp_path).endswith("compiled\n")
    printed = run(sys.executable, "-c", THIN, cwd=tmp_path)
    assert printed == f"{package}/benchmark/thinning.py {outcome}\n"
