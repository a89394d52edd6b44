# What `make test-original` installs below mmsegmentation 1.2.2.
channels:
  - conda-forge
dependencies:
  - python=3.10
  - mmcv=2.1.0=cpu*
  - mmengine=0.10.7
  - torchvision
  - ftfy
  - matplotlib-base
  - prettytable
  - regex
  - setuptools<80
  - pip
  # mmseg-edge's own needs
  - filelock>=3.32
  - numba
  - onnxruntime
  - platformdirs
  - pymatreader
  - pyyaml
  - safetensors
  - scipy
  - timm
  - tqdm
  # the tests'
  - hypothesis
  - pytest
  - pytest-xdist
  - scikit-image
