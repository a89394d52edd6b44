# What `mmseg-edge reproduce` runs, beside the paper's figures. docs/reproducing.md has the keys.
paper: RankED
columns: [ODS, OIS, AP]
tables:
  2:
    title: BSDS500
    rows:
      - name: Rank, single scale
        config: ranked/ranked_swin-b_rank-only_1xb1-200k_bsds-320x320
        paper: ".822 .838 .886"
      - name: Rank, multi-scale
        config: ranked/ranked_swin-b_rank-only_1xb1-200k_bsds-320x320
        tta: true
        paper: ".829 .850 .900"
      - name: Rank + Sort, single scale
        config: ranked/ranked_swin-b_1xb1-200k_bsds-320x320
        paper: ".824 .840 .895"
      - name: Rank + Sort, multi-scale
        config: ranked/ranked_swin-b_1xb1-200k_bsds-320x320
        tta: true
        paper: ".837 .855 .911"
  3:
    title: BSDS500, trained with PASCAL Context
    rows:
      - name: Rank, single scale
        config: ranked/ranked_swin-b_rank-only_1xb1-200k_bsds-voc-320x320
        paper: ".833 .848 .901"
      - name: Rank, multi-scale
        config: ranked/ranked_swin-b_rank-only_1xb1-200k_bsds-voc-320x320
        tta: true
        paper: ".844 .860 .916"
  4:
    title: NYUD, RGB
    rows:
      - name: Rank
        config: ranked/ranked_swin-b_rank-only_1xb1-200k_nyud-rgb-320x320
        paper: ".780 .793 .826"
  5:
    title: Multicue
    rows:
      - name: Edges, Rank
        config: ranked/ranked_swin-b_rank-only_1xb1-140k_multicue-edges-320x320
        paper: ".951±.002 .953±.001 .962±.004"
      - name: Edges, Rank + Sort
        config: ranked/ranked_swin-b_1xb1-140k_multicue-edges-320x320
        paper: ".962±.003 .965±.003 .973±.006"
      - name: Boundaries, Rank
        config: ranked/ranked_swin-b_rank-only_1xb1-140k_multicue-boundaries-320x320
        paper: ".954±.004 .958±.005 .992±.002"
      - name: Boundaries, Rank + Sort
        config: ranked/ranked_swin-b_1xb1-140k_multicue-boundaries-320x320
        paper: ".963±.002 .967±.002 .995±.001"
  6:
    title: BSDS500, by the certainty c of the labels
    rows:
      - name: Rank, c > 0.0
        config: ranked/ranked_swin-b_rank-only_1xb1-200k_bsds-320x320
        certainty: 0.0
        paper: ".822 .838 .886"
      - name: Rank, c ≥ 0.2
        config: ranked/ranked_swin-b_rank-only_1xb1-200k_bsds-320x320
        certainty: 0.2
        paper: ".828 .844 .890"
      - name: Rank, c ≥ 0.4
        config: ranked/ranked_swin-b_rank-only_1xb1-200k_bsds-320x320
        certainty: 0.4
        paper: ".849 .866 .909"
      - name: Rank, c ≥ 0.6
        config: ranked/ranked_swin-b_rank-only_1xb1-200k_bsds-320x320
        certainty: 0.6
        paper: ".870 .886 .924"
      - name: Rank, c ≥ 0.8
        config: ranked/ranked_swin-b_rank-only_1xb1-200k_bsds-320x320
        certainty: 0.8
        paper: ".889 .904 .939"
      - name: Rank, c = 1.0
        config: ranked/ranked_swin-b_rank-only_1xb1-200k_bsds-320x320
        certainty: 1.0
        paper: ".916 .923 .962"
      - name: Rank + Sort, c > 0.0
        over: ["Rank, c > 0.0"]
        config: ranked/ranked_swin-b_1xb1-200k_bsds-320x320
        certainty: 0.0
        paper: ".824 .840 .895"
      - name: Rank + Sort, c ≥ 0.2
        over: ["Rank, c ≥ 0.2"]
        config: ranked/ranked_swin-b_1xb1-200k_bsds-320x320
        certainty: 0.2
        paper: ".831 .847 .900"
      - name: Rank + Sort, c ≥ 0.4
        over: ["Rank, c ≥ 0.4"]
        config: ranked/ranked_swin-b_1xb1-200k_bsds-320x320
        certainty: 0.4
        paper: ".854 .870 .918"
      - name: Rank + Sort, c ≥ 0.6
        over: ["Rank, c ≥ 0.6"]
        config: ranked/ranked_swin-b_1xb1-200k_bsds-320x320
        certainty: 0.6
        paper: ".877 .892 .936"
      - name: Rank + Sort, c ≥ 0.8
        over: ["Rank, c ≥ 0.8"]
        config: ranked/ranked_swin-b_1xb1-200k_bsds-320x320
        certainty: 0.8
        paper: ".897 .911 .951"
      - name: Rank + Sort, c = 1.0
        over: ["Rank, c = 1.0"]
        config: ranked/ranked_swin-b_1xb1-200k_bsds-320x320
        certainty: 1.0
        paper: ".926 .929 .970"
  7:
    title: Losses
    rows:
      - name: NYUD, balanced CE
        config: ranked/ranked_swin-b_ce_1xb1-200k_nyud-rgb-320x320
        paper: ".775 .789 .802"
      - name: NYUD, CE + Dice
        config: ranked/ranked_swin-b_ce-dice_1xb1-200k_nyud-rgb-320x320
        paper: ".779 .791 .807"
      - name: NYUD, Rank
        over: ["NYUD, balanced CE", "NYUD, CE + Dice"]
        config: ranked/ranked_swin-b_rank-only_1xb1-200k_nyud-rgb-320x320
        paper: ".780 .793 .826"
      - name: BSDS500, balanced CE
        config: ranked/ranked_swin-b_ce_1xb1-200k_bsds-320x320
        paper: ".820 .831 .871"
      - name: BSDS500, CE + Dice
        config: ranked/ranked_swin-b_ce-dice_1xb1-200k_bsds-320x320
        paper: ".821 .836 .872"
      - name: BSDS500, Rank
        over: ["BSDS500, balanced CE", "BSDS500, CE + Dice"]
        config: ranked/ranked_swin-b_rank-only_1xb1-200k_bsds-320x320
        paper: ".822 .838 .886"
      - name: BSDS500, Rank + Sort
        over: ["BSDS500, balanced CE", "BSDS500, Rank"]
        config: ranked/ranked_swin-b_1xb1-200k_bsds-320x320
        paper: ".824 .840 .895"
      - name: Multicue edges, balanced CE
        config: ranked/ranked_swin-b_ce_1xb1-140k_multicue-edges-320x320
        paper: ".926±.006 .926±.007 .880±.001"
      - name: Multicue edges, CE + Dice
        config: ranked/ranked_swin-b_ce-dice_1xb1-140k_multicue-edges-320x320
        paper: ".930±.005 .931±.004 .883±.006"
      - name: Multicue edges, Rank
        over: ["Multicue edges, balanced CE", "Multicue edges, CE + Dice"]
        config: ranked/ranked_swin-b_rank-only_1xb1-140k_multicue-edges-320x320
        paper: ".951±.002 .953±.001 .962±.004"
      - name: Multicue edges, Rank + Sort
        over: ["Multicue edges, balanced CE", "Multicue edges, Rank"]
        config: ranked/ranked_swin-b_1xb1-140k_multicue-edges-320x320
        paper: ".962±.003 .965±.003 .973±.006"
      - name: Multicue boundaries, balanced CE
        config: ranked/ranked_swin-b_ce_1xb1-140k_multicue-boundaries-320x320
        paper: ".934±.004 .943±.003 .981±.003"
      - name: Multicue boundaries, CE + Dice
        config: ranked/ranked_swin-b_ce-dice_1xb1-140k_multicue-boundaries-320x320
        paper: ".947±.004 .954±.004 .984±.004"
      - name: Multicue boundaries, Rank
        over: ["Multicue boundaries, balanced CE", "Multicue boundaries, CE + Dice"]
        config: ranked/ranked_swin-b_rank-only_1xb1-140k_multicue-boundaries-320x320
        paper: ".954±.004 .958±.005 .992±.002"
      - name: Multicue boundaries, Rank + Sort
        over: ["Multicue boundaries, balanced CE", "Multicue boundaries, Rank"]
        config: ranked/ranked_swin-b_1xb1-140k_multicue-boundaries-320x320
        paper: ".963±.002 .967±.002 .995±.001"
  8:
    title: Kinds of certainty, on BSDS500
    rows:
      - name: Label averaging
        config: ranked/ranked_swin-b_label-avg_1xb1-200k_bsds-320x320
        paper: ".818 .831 .880"
      - name: Uncertainty weighting
        config: ranked/ranked_swin-b_uncertainty_1xb1-200k_bsds-320x320
        paper: ".789 .813 .849"
      - name: RankED
        over: ["Label averaging", "Uncertainty weighting"]
        config: ranked/ranked_swin-b_1xb1-200k_bsds-320x320
        paper: ".824 .840 .895"
  9:
    title: Time of the losses
    columns: [ms]
    rows:
      - name: CE
        paper: "0.32"
      - name: CE + Dice
        paper: "0.39"
      - name: Looped, Rank
        paper: "142.79"
      - name: Looped, Rank + Sort
        paper: "1530.22"
      - name: Semi-vectorised, Rank
        paper: "2.90"
      - name: Semi-vectorised, Rank + Sort
        paper: "16.73"
      - name: Vectorised, Rank
        paper: "1.00"
      - name: Vectorised, Rank + Sort
        paper: "14.09"
      - name: mmseg-edge, Rank
        paper: "-"
      - name: mmseg-edge, Rank + Sort
        paper: "-"
