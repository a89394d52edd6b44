# Metrics are our own measurements, and empty where we have not trained a config to its end.
Collections:
  - Name: RankED
    Paper:
      Title: "RankED: Addressing Imbalance and Uncertainty in Edge Detection Using Ranking-based Losses"
    README: configs/ranked/README.md
Models:
  - Name: ranked_r18_demo_scenes
    In Collection: RankED
    Config: configs/ranked/ranked_r18_demo_scenes.py
    Results: [{Task: Edge Detection, Dataset: Generated scenes, Metrics: {}}]
  - Name: ranked_pico_bundled_bsds500
    In Collection: RankED
    Config: configs/ranked/ranked_pico_bundled_bsds500.py
    Weights: mmseg_edge/pico.safetensors
    Results: [{Task: Edge Detection, Dataset: BSDS500, Metrics: {ODS: 0.8168, OIS: 0.8303, AP: 0.8821}}]
  - Name: ranked_pico_val_bsds500
    In Collection: RankED
    Config: configs/ranked/ranked_pico_val_bsds500.py
    Results: [{Task: Edge Detection, Dataset: BSDS500 val, Metrics: {ODS: 0.7893, OIS: 0.8048, AP: 0.8415}}]
  - Name: ranked_pico_crisp_bsds500
    In Collection: RankED
    Config: configs/ranked/ranked_pico_crisp_bsds500.py
    Results: [{Task: Edge Detection, Dataset: BSDS500, Metrics: {ODS: 0.8088, OIS: 0.8229, AP: 0.8576}}]
  - Name: ranked_swin-t_fast_bsds500
    In Collection: RankED
    Config: configs/ranked/ranked_swin-t_fast_bsds500.py
    Results: [{Task: Edge Detection, Dataset: BSDS500, Metrics: {}}]
  - Name: ranked_pico_finetune_own
    In Collection: RankED
    Config: configs/ranked/ranked_pico_finetune_own.py
    Results: [{Task: Edge Detection, Dataset: Your own, Metrics: {}}]
  - Name: ranked_r18_nms-odsf_quick_bsds500
    In Collection: RankED
    Config: configs/ranked/ranked_r18_nms-odsf_quick_bsds500.py
    Results: [{Task: Edge Detection, Dataset: BSDS500, Metrics: {}}]
  - Name: ranked_r18_quick_bsds500
    In Collection: RankED
    Config: configs/ranked/ranked_r18_quick_bsds500.py
    Results: [{Task: Edge Detection, Dataset: BSDS500, Metrics: {ODS: 0.8087, OIS: 0.8233, AP: 0.8620}}]
  - Name: ranked_swin-b_1xb1-140k_multicue-boundaries-320x320
    In Collection: RankED
    Config: configs/ranked/ranked_swin-b_1xb1-140k_multicue-boundaries-320x320.py
    Results: [{Task: Edge Detection, Dataset: Multicue, Metrics: {}}]
  - Name: ranked_swin-b_1xb1-140k_multicue-edges-320x320
    In Collection: RankED
    Config: configs/ranked/ranked_swin-b_1xb1-140k_multicue-edges-320x320.py
    Results: [{Task: Edge Detection, Dataset: Multicue, Metrics: {}}]
  - Name: ranked_swin-b_1xb1-200k_bsds-320x320
    In Collection: RankED
    Config: configs/ranked/ranked_swin-b_1xb1-200k_bsds-320x320.py
    Results: [{Task: Edge Detection, Dataset: BSDS500, Metrics: {}}]
  - Name: ranked_swin-b_ce-dice_1xb1-140k_multicue-boundaries-320x320
    In Collection: RankED
    Config: configs/ranked/ranked_swin-b_ce-dice_1xb1-140k_multicue-boundaries-320x320.py
    Results: [{Task: Edge Detection, Dataset: Multicue, Metrics: {}}]
  - Name: ranked_swin-b_ce-dice_1xb1-140k_multicue-edges-320x320
    In Collection: RankED
    Config: configs/ranked/ranked_swin-b_ce-dice_1xb1-140k_multicue-edges-320x320.py
    Results: [{Task: Edge Detection, Dataset: Multicue, Metrics: {}}]
  - Name: ranked_swin-b_ce-dice_1xb1-200k_bsds-320x320
    In Collection: RankED
    Config: configs/ranked/ranked_swin-b_ce-dice_1xb1-200k_bsds-320x320.py
    Results: [{Task: Edge Detection, Dataset: BSDS500, Metrics: {}}]
  - Name: ranked_swin-b_ce-dice_1xb1-200k_nyud-rgb-320x320
    In Collection: RankED
    Config: configs/ranked/ranked_swin-b_ce-dice_1xb1-200k_nyud-rgb-320x320.py
    Results: [{Task: Edge Detection, Dataset: NYUD, Metrics: {}}]
  - Name: ranked_swin-b_ce_1xb1-140k_multicue-boundaries-320x320
    In Collection: RankED
    Config: configs/ranked/ranked_swin-b_ce_1xb1-140k_multicue-boundaries-320x320.py
    Results: [{Task: Edge Detection, Dataset: Multicue, Metrics: {}}]
  - Name: ranked_swin-b_ce_1xb1-140k_multicue-edges-320x320
    In Collection: RankED
    Config: configs/ranked/ranked_swin-b_ce_1xb1-140k_multicue-edges-320x320.py
    Results: [{Task: Edge Detection, Dataset: Multicue, Metrics: {}}]
  - Name: ranked_swin-b_ce_1xb1-200k_bsds-320x320
    In Collection: RankED
    Config: configs/ranked/ranked_swin-b_ce_1xb1-200k_bsds-320x320.py
    Results: [{Task: Edge Detection, Dataset: BSDS500, Metrics: {}}]
  - Name: ranked_swin-b_ce_1xb1-200k_nyud-rgb-320x320
    In Collection: RankED
    Config: configs/ranked/ranked_swin-b_ce_1xb1-200k_nyud-rgb-320x320.py
    Results: [{Task: Edge Detection, Dataset: NYUD, Metrics: {}}]
  - Name: ranked_swin-b_label-avg_1xb1-200k_bsds-320x320
    In Collection: RankED
    Config: configs/ranked/ranked_swin-b_label-avg_1xb1-200k_bsds-320x320.py
    Results: [{Task: Edge Detection, Dataset: BSDS500, Metrics: {}}]
  - Name: ranked_swin-b_rank-only_1xb1-140k_multicue-boundaries-320x320
    In Collection: RankED
    Config: configs/ranked/ranked_swin-b_rank-only_1xb1-140k_multicue-boundaries-320x320.py
    Results: [{Task: Edge Detection, Dataset: Multicue, Metrics: {}}]
  - Name: ranked_swin-b_rank-only_1xb1-140k_multicue-edges-320x320
    In Collection: RankED
    Config: configs/ranked/ranked_swin-b_rank-only_1xb1-140k_multicue-edges-320x320.py
    Results: [{Task: Edge Detection, Dataset: Multicue, Metrics: {}}]
  - Name: ranked_swin-b_rank-only_1xb1-200k_bsds-320x320
    In Collection: RankED
    Config: configs/ranked/ranked_swin-b_rank-only_1xb1-200k_bsds-320x320.py
    Results: [{Task: Edge Detection, Dataset: BSDS500, Metrics: {}}]
  - Name: ranked_swin-b_rank-only_1xb1-200k_bsds-voc-320x320
    In Collection: RankED
    Config: configs/ranked/ranked_swin-b_rank-only_1xb1-200k_bsds-voc-320x320.py
    Results: [{Task: Edge Detection, Dataset: BSDS500, Metrics: {}}]
  - Name: ranked_swin-b_rank-only_1xb1-200k_hed-bsds-320x320
    In Collection: RankED
    Config: configs/ranked/ranked_swin-b_rank-only_1xb1-200k_hed-bsds-320x320.py
    Results: [{Task: Edge Detection, Dataset: BSDS500, Metrics: {}}]
  - Name: ranked_swin-b_rank-only_1xb1-200k_nyud-rgb-320x320
    In Collection: RankED
    Config: configs/ranked/ranked_swin-b_rank-only_1xb1-200k_nyud-rgb-320x320.py
    Results: [{Task: Edge Detection, Dataset: NYUD, Metrics: {}}]
  - Name: ranked_swin-b_uncertainty_1xb1-200k_bsds-320x320
    In Collection: RankED
    Config: configs/ranked/ranked_swin-b_uncertainty_1xb1-200k_bsds-320x320.py
    Results: [{Task: Edge Detection, Dataset: BSDS500, Metrics: {}}]
  - Name: ranked_swin-t_1xb1-200k_bsds-320x320
    In Collection: RankED
    Config: configs/ranked/ranked_swin-t_1xb1-200k_bsds-320x320.py
    Results: [{Task: Edge Detection, Dataset: BSDS500, Metrics: {}}]
