# Metrics are our own measurements, of the thin maps. Those of val are in the docs.
Collections:
  - Name: Pretrained
    README: configs/pretrained/README.md
Models:
  - Name: large_bsds500
    In Collection: Pretrained
    Config: configs/pretrained/large_bsds500.py
    Weights: mmseg_edge/large.safetensors
    Results: [{Task: Edge Detection, Dataset: BSDS500, Metrics: {ODS: 0.8532, OIS: 0.8692, AP: 0.9135}}]
  - Name: large_val_bsds500
    In Collection: Pretrained
    Config: configs/pretrained/large_val_bsds500.py
    Results: [{Task: Edge Detection, Dataset: BSDS500 val, Metrics: {}}]
  - Name: large_finetune_own
    In Collection: Pretrained
    Config: configs/pretrained/large_finetune_own.py
    Results: [{Task: Edge Detection, Dataset: Your own, Metrics: {}}]
  - Name: bundled_bsds500
    In Collection: Pretrained
    Config: configs/pretrained/bundled_bsds500.py
    Weights: mmseg_edge/bundled.safetensors
    Results: [{Task: Edge Detection, Dataset: BSDS500, Metrics: {ODS: 0.8277, OIS: 0.8420, AP: 0.8871}}]
  - Name: bundled_val_bsds500
    In Collection: Pretrained
    Config: configs/pretrained/bundled_val_bsds500.py
    Results: [{Task: Edge Detection, Dataset: BSDS500 val, Metrics: {}}]
  - Name: bundled_finetune_own
    In Collection: Pretrained
    Config: configs/pretrained/bundled_finetune_own.py
    Results: [{Task: Edge Detection, Dataset: Your own, Metrics: {}}]
