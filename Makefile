PYTHON ?= python3
VENV ?= .venv
CONDA ?= $(firstword $(foreach tool,micromamba mamba conda,$(shell command -v $(tool))))
ORIGINAL := .venv-original
PYTEST_ENV := OMP_NUM_THREADS=1
PYTEST_FLAGS ?= --numprocesses 2 --dist loadfile

.PHONY: install demo test test-gpu lint test-light test-original

install: $(VENV)/.installed

demo: install
	$(VENV)/bin/mmseg-edge demo

test: install
	$(PYTEST_ENV) $(VENV)/bin/python -m pytest $(PYTEST_FLAGS)

test-gpu: install
	$(VENV)/bin/python -m benchmarks.gpu

lint: install
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy
	$(VENV)/bin/lint-imports

# From the last commit, as a user's `pip install git+URL` would be.
test-light:
	light=$$(mktemp -d) && trap 'rm -rf "$$light"' EXIT && $(PYTHON) -m venv "$$light" \
		&& "$$light/bin/python" -m pip install --quiet "git+file://$(CURDIR)" \
		&& "$$light/bin/python" "$(CURDIR)/tests/light_install.py"

test-original: $(ORIGINAL)/.installed
	$(PYTEST_ENV) $(ORIGINAL)/bin/python -m pytest $(PYTEST_FLAGS)

# OpenMMLab requires the OpenCV build that needs libGL. Both builds own the same files, so the
# headless one can only go in after the other is gone.
$(VENV)/.installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(VENV)/bin/python -m pip install -e ".[train,video,app,dev]"
	$(VENV)/bin/python -m pip uninstall -y opencv-python opencv-python-headless
	$(VENV)/bin/python -m pip install opencv-python-headless
	touch $@

$(ORIGINAL)/.installed: pyproject.toml tests/original-environment.yml
	$(if $(CONDA),,$(error this needs micromamba, mamba or conda, for a compiled mmcv 2.1))
	rm -rf $(ORIGINAL)
	$(CONDA) env create --yes --quiet --prefix $(abspath $(ORIGINAL)) --file tests/original-environment.yml
	$(ORIGINAL)/bin/python -m pip install --no-deps mmsegmentation==1.2.2 "opencv-python-headless<4.12" onnx==1.18.0 -e .
	touch $@
