# Metrics are our own measurements, and empty where we have not trained a config to its end.
Collections:
  - Name: HED
    Paper:
      Title: "Holistically-Nested Edge Detection"
    README: configs/hed/README.md
Models:
  - Name: hed_vgg16_1xb10-40k_bsds-320x320
    In Collection: HED
    Config: configs/hed/hed_vgg16_1xb10-40k_bsds-320x320.py
    Results: [{Task: Edge Detection, Dataset: BSDS500, Metrics: {}}]
  - Name: hed_vgg16_nms_1xb10-40k_bsds-320x320
    In Collection: HED
    Config: configs/hed/hed_vgg16_nms_1xb10-40k_bsds-320x320.py
    Results: [{Task: Edge Detection, Dataset: BSDS500, Metrics: {}}]
