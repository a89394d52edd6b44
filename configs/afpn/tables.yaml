# What `mmseg-edge reproduce` runs, beside the paper's figures. docs/reproducing.md has the keys.
paper: AFPN
columns: [ODS, OIS]
tables:
  1:
    title: BSDS500
    columns: [ODS, OIS, FPS]
    rows:
      - name: VGG16
        config: afpn/afpn_vgg16_1xb10-40k_bsds-320x320
        paper: ".815 .833 23"
      - name: VGG16, with PASCAL
        config: afpn/afpn_vgg16_1xb10-40k_bsds-voc-320x320
        paper: ".829 .847 23"
      - name: VGG16, with PASCAL, multi-scale
        config: afpn/afpn_vgg16_1xb10-40k_bsds-voc-320x320
        tta: true
        paper: ".837 .854 6"
      - name: ResNet-50, with PASCAL
        config: afpn/afpn_vgg16_1xb10-40k_bsds-voc-320x320
        options: &resnet50
          model.backbone.model_name: resnet50
          model.backbone.weights: resnet50.a1_in1k
          model.decode_head.upscale: 2
          model.test_cfg.size_divisor: 32
        paper: ".830 .849 15"
      - name: ResNet-50, with PASCAL, multi-scale
        config: afpn/afpn_vgg16_1xb10-40k_bsds-voc-320x320
        options: *resnet50
        tta: true
        paper: ".839 .856 4"
  2:
    title: NYUD
    columns: [ODS, OIS, FPS]
    rows:
      - name: VGG16, HHA
        config: afpn/afpn_vgg16_1xb10-40k_nyud-hha-320x320
        paper: ".720 .729 15"
      - name: VGG16, RGB
        config: afpn/afpn_vgg16_1xb10-40k_nyud-rgb-320x320
        paper: ".756 .772 15"
      - name: VGG16, RGB + HHA
        config: afpn/afpn_vgg16_1xb10-40k_nyud-rgb-hha-320x320
        trains:
          - afpn/afpn_vgg16_1xb10-40k_nyud-rgb-320x320
          - afpn/afpn_vgg16_1xb10-40k_nyud-hha-320x320
        paper: ".780 .794 7"
      - name: ResNet-50, RGB + HHA
        config: afpn/afpn_vgg16_1xb10-40k_nyud-rgb-hha-320x320
        trains:
          - afpn/afpn_vgg16_1xb10-40k_nyud-rgb-320x320
          - afpn/afpn_vgg16_1xb10-40k_nyud-hha-320x320
        options: *resnet50
        paper: ".790 .802 5"
  3:
    title: Architectures, on BSDS500
    split: val
    rows:
      - name: HED
        config: hed/hed_vgg16_1xb10-40k_bsds-320x320
        paper: ".7786 .7993"
      - name: AFPN
        over: ["HED"]
        config: afpn/afpn_vgg16_no-nms_1xb10-40k_bsds-320x320
        paper: ".7944 .8116"
  4:
    title: The NMS layer, on BSDS500
    split: val
    rows:
      - name: HED
        config: hed/hed_vgg16_1xb10-40k_bsds-320x320
        paper: ".7786 .7993"
      - name: HED, NMS layer
        over: ["HED"]
        config: hed/hed_vgg16_nms_1xb10-40k_bsds-320x320
        paper: ".7825 .8035"
      - name: AFPN
        config: afpn/afpn_vgg16_no-nms_1xb10-40k_bsds-320x320
        paper: ".7944 .8116"
      - name: AFPN, NMS layer
        over: ["AFPN"]
        config: afpn/afpn_vgg16_nms-ce_1xb10-40k_bsds-320x320
        paper: ".7996 .8174"
  5:
    title: The NMS layer's α, on BSDS500
    split: val
    rows:
      - name: α = 0.2
        config: afpn/afpn_vgg16_nms-ce_1xb10-40k_bsds-320x320
        options: {model.decode_head.nms.alpha: 0.2}
        paper: ".7882 .7987"
      - name: α = 0.4
        config: afpn/afpn_vgg16_nms-ce_1xb10-40k_bsds-320x320
        options: {model.decode_head.nms.alpha: 0.4}
        paper: ".7996 .8174"
      - name: α = 0.6
        config: afpn/afpn_vgg16_nms-ce_1xb10-40k_bsds-320x320
        options: {model.decode_head.nms.alpha: 0.6}
        paper: ".7978 .8159"
      - name: α = 0.8
        config: afpn/afpn_vgg16_nms-ce_1xb10-40k_bsds-320x320
        options: {model.decode_head.nms.alpha: 0.8}
        paper: ".7953 .8132"
  6:
    title: The F-measure loss's ε, on BSDS500
    split: val
    rows:
      - name: ε = 100
        config: afpn/afpn_vgg16_1xb10-40k_bsds-320x320
        options: {model.decode_head.loss_after_nms.epsilon: 100}
        paper: ".7956 .8122"
      - name: ε = 200
        config: afpn/afpn_vgg16_1xb10-40k_bsds-320x320
        options: {model.decode_head.loss_after_nms.epsilon: 200}
        paper: ".7976 .8176"
      - name: ε = 300
        config: afpn/afpn_vgg16_1xb10-40k_bsds-320x320
        options: {model.decode_head.loss_after_nms.epsilon: 300}
        paper: ".8032 .8212"
      - name: ε = 400
        config: afpn/afpn_vgg16_1xb10-40k_bsds-320x320
        options: {model.decode_head.loss_after_nms.epsilon: 400}
        paper: ".7966 .8162"
      - name: ε = 500
        config: afpn/afpn_vgg16_1xb10-40k_bsds-320x320
        options: {model.decode_head.loss_after_nms.epsilon: 500}
        paper: ".7946 .8111"
  6b:
    title: The F-measure loss, off and in both readings, on BSDS500
    split: val
    note: The paper has no such table. Its figures are from its Tables 4 and 6.
    rows:
      - name: No loss after the layer
        config: afpn/afpn_vgg16_1xb10-40k_bsds-320x320
        trains: [afpn/afpn_vgg16_no-nms_1xb10-40k_bsds-320x320]
        paper: "- -"
      - name: Cross-entropy
        config: afpn/afpn_vgg16_nms-ce_1xb10-40k_bsds-320x320
        paper: ".7996 .8174"
      - name: F-measure, as printed
        over: ["No loss after the layer", "Cross-entropy"]
        config: afpn/afpn_vgg16_1xb10-40k_bsds-320x320
        paper: ".8032 .8212"
      - name: F-measure, as usual
        over: ["No loss after the layer", "Cross-entropy"]
        config: afpn/afpn_vgg16_1xb10-40k_bsds-320x320
        options: {model.decode_head.loss_after_nms.reading: usual}
        paper: "- -"
  7:
    title: The F-measure loss's ε, on NYUD
    split: val
    note: The paper names no split here. Ours is the val split that we draw from the 795 training images.
    rows:
      - name: ε = 500
        config: afpn/afpn_vgg16_1xb10-40k_nyud-rgb-320x320
        options: {model.decode_head.loss_after_nms.epsilon: 500}
        paper: ".7382 .7426"
      - name: ε = 1000
        config: afpn/afpn_vgg16_1xb10-40k_nyud-rgb-320x320
        options: {model.decode_head.loss_after_nms.epsilon: 1000}
        paper: ".7436 .7493"
      - name: ε = 2000
        config: afpn/afpn_vgg16_1xb10-40k_nyud-rgb-320x320
        options: {model.decode_head.loss_after_nms.epsilon: 2000}
        paper: ".7501 .7632"
      - name: ε = 3000
        config: afpn/afpn_vgg16_1xb10-40k_nyud-rgb-320x320
        options: {model.decode_head.loss_after_nms.epsilon: 3000}
        paper: ".7420 .7463"
      - name: ε = 4000
        config: afpn/afpn_vgg16_1xb10-40k_nyud-rgb-320x320
        options: {model.decode_head.loss_after_nms.epsilon: 4000}
        paper: ".7270 .7332"
