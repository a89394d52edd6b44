# Metrics are our own measurements, and empty where we have not trained a config to its end.
Collections:
  - Name: AFPN
    Paper:
      Title: "Adaptive Feature Pyramid Network to Predict Crisp Boundaries via NMS Layer and ODS F-Measure Loss Function"
    README: configs/afpn/README.md
Models:
  - Name: afpn_r50_1xb10-40k_bsds-320x320
    In Collection: AFPN
    Config: configs/afpn/afpn_r50_1xb10-40k_bsds-320x320.py
    Results: [{Task: Edge Detection, Dataset: BSDS500, Metrics: {}}]
  - Name: afpn_vgg16_1xb10-40k_bsds-320x320
    In Collection: AFPN
    Config: configs/afpn/afpn_vgg16_1xb10-40k_bsds-320x320.py
    Results: [{Task: Edge Detection, Dataset: BSDS500, Metrics: {}}]
  - Name: afpn_vgg16_1xb10-40k_bsds-voc-320x320
    In Collection: AFPN
    Config: configs/afpn/afpn_vgg16_1xb10-40k_bsds-voc-320x320.py
    Results: [{Task: Edge Detection, Dataset: BSDS500, Metrics: {}}]
  - Name: afpn_vgg16_1xb10-40k_nyud-hha-320x320
    In Collection: AFPN
    Config: configs/afpn/afpn_vgg16_1xb10-40k_nyud-hha-320x320.py
    Results: [{Task: Edge Detection, Dataset: NYUD, Metrics: {}}]
  - Name: afpn_vgg16_1xb10-40k_nyud-rgb-320x320
    In Collection: AFPN
    Config: configs/afpn/afpn_vgg16_1xb10-40k_nyud-rgb-320x320.py
    Results: [{Task: Edge Detection, Dataset: NYUD, Metrics: {}}]
  - Name: afpn_vgg16_1xb10-40k_nyud-rgb-hha-320x320
    In Collection: AFPN
    Config: configs/afpn/afpn_vgg16_1xb10-40k_nyud-rgb-hha-320x320.py
    Results: [{Task: Edge Detection, Dataset: NYUD, Metrics: {}}]
  - Name: afpn_vgg16_nms-ce_1xb10-40k_bsds-320x320
    In Collection: AFPN
    Config: configs/afpn/afpn_vgg16_nms-ce_1xb10-40k_bsds-320x320.py
    Results: [{Task: Edge Detection, Dataset: BSDS500, Metrics: {}}]
  - Name: afpn_vgg16_no-nms_1xb10-40k_bsds-320x320
    In Collection: AFPN
    Config: configs/afpn/afpn_vgg16_no-nms_1xb10-40k_bsds-320x320.py
    Results: [{Task: Edge Detection, Dataset: BSDS500, Metrics: {}}]
  - Name: afpn_vgg16_quick_bsds500
    In Collection: AFPN
    Config: configs/afpn/afpn_vgg16_quick_bsds500.py
    Results: [{Task: Edge Detection, Dataset: BSDS500 val, Metrics: {ODS: 0.7740, OIS: 0.7882, AP: 0.7559}}]
  - Name: afpn_vgg16_rank-sort_quick_bsds500
    In Collection: AFPN
    Config: configs/afpn/afpn_vgg16_rank-sort_quick_bsds500.py
    Results: [{Task: Edge Detection, Dataset: BSDS500, Metrics: {}}]
