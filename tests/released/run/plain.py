custom_hooks = [
    dict(
        ema_type='MomentumAnnealingEMA',
        gamma=10,
        momentum=0.004,
        type='EMAHook',
        update_buffers=True),
]
custom_imports = dict(imports=[
    'mmseg_edge.plugin',
])
default_hooks = dict(
    calibration=dict(images=3, pictures=0, type='CalibrationHook'),
    checkpoint=dict(
        by_epoch=False,
        interval=2500,
        max_keep_ckpts=2,
        rule='greater',
        save_best='edge/ods',
        type='SafeCheckpointHook'),
    data_check=dict(type='DataCheckHook'),
    logger=dict(interval=50, log_metric_by_epoch=False, type='LoggerHook'),
    memory=dict(type='MemoryReuseHook'),
    visualization=dict(interval=1, type='SegVisualizationHook'))
default_scope = 'mmseg'
env_cfg = dict(dist_cfg=dict(backend='nccl'))
log_processor = dict(by_epoch=False, window_size=50)
model = dict(
    backbone=dict(
        model_name='test_resnet',
        out_indices=(0, ),
        type='TimmEncoder',
        weights=None),
    data_preprocessor=dict(
        bgr_to_rgb=True,
        mean=[
            123.675,
            116.28,
            103.53,
        ],
        size_divisor=32,
        std=[
            58.395,
            57.12,
            57.375,
        ],
        type='SegDataPreProcessor'),
    decode_head=dict(
        channels=4,
        loss_decode=dict(delta=0.1, sort_weight=1.0, type='RankSortLoss'),
        norm_cfg=dict(type='BN'),
        type='FPNEdgeHead'),
    test_cfg=dict(flip=True, mode='whole'),
    type='EdgeDetector')
model_wrapper_cfg = dict(type='DeviceNeutralDataParallel')
optim_wrapper = dict(
    optimizer=dict(lr=0.002, type='AdamW', weight_decay=0.01),
    paramwise_cfg=dict(custom_keys=dict(backbone=dict(lr_mult=0.15))),
    type='OptimWrapper')
param_scheduler = [
    dict(by_epoch=False, end=100, start_factor=0.02, type='LinearLR'),
    dict(by_epoch=False, eta_min=0.0, power=1.0, type='PolyLR'),
]
randomness = dict(diff_rank_seed=True, seed=0)
test_cfg = dict(type='TestLoop')
test_dataloader = dict(
    batch_size=1,
    dataset=dict(
        data_root='scenes',
        pipeline=[
            dict(type='LoadPhoto'),
            dict(keep_ratio=True, scale_factor=1.25, type='Resize'),
            dict(type='PackEdgeInputs'),
        ],
        split='test',
        type='BSDS500Dataset'),
    sampler=dict(shuffle=False, type='DefaultSampler'))
test_evaluator = dict(type='EdgeMetric')
test_pipeline = [
    dict(type='LoadPhoto'),
    dict(keep_ratio=True, scale_factor=1.25, type='Resize'),
    dict(type='PackEdgeInputs'),
]
train_cfg = dict(max_iters=60, type='IterBasedTrainLoop', val_interval=60)
train_dataloader = dict(
    batch_size=8,
    dataset=dict(
        data_root='scenes',
        pipeline=[
            dict(type='LoadPhoto'),
            dict(type='LoadEdgeAnnotations'),
            dict(type='CertaintyMap'),
            dict(
                crop_size=(
                    128,
                    128,
                ),
                rotations=4,
                scales=(
                    0.8,
                    1.0,
                    1.2,
                    1.4,
                ),
                type='RandomEdgeCrop'),
            dict(type='PhotoMetricDistortion'),
            dict(type='PackEdgeInputs'),
        ],
        split='train',
        type='BSDS500Dataset'),
    num_workers=0,
    sampler=dict(shuffle=True, type='InfiniteSampler'))
train_pipeline = [
    dict(type='LoadPhoto'),
    dict(type='LoadEdgeAnnotations'),
    dict(type='CertaintyMap'),
    dict(
        crop_size=(
            128,
            128,
        ),
        rotations=4,
        scales=(
            0.8,
            1.0,
            1.2,
            1.4,
        ),
        type='RandomEdgeCrop'),
    dict(type='PhotoMetricDistortion'),
    dict(type='PackEdgeInputs'),
]
tta_model = dict(type='EdgeTTAModel')
tta_pipeline = [
    dict(type='LoadPhoto'),
    dict(
        transforms=[
            [
                dict(keep_ratio=True, scale_factor=0.5, type='Resize'),
                dict(keep_ratio=True, scale_factor=1.0, type='Resize'),
                dict(keep_ratio=True, scale_factor=1.5, type='Resize'),
            ],
            [
                dict(type='PackEdgeInputs'),
            ],
        ],
        type='TestTimeAug'),
]
val_cfg = dict(type='ValLoop')
val_dataloader = dict(
    batch_size=1,
    dataset=dict(
        data_root='scenes',
        pipeline=[
            dict(type='LoadPhoto'),
            dict(keep_ratio=True, scale_factor=1.25, type='Resize'),
            dict(type='PackEdgeInputs'),
        ],
        split='val',
        type='BSDS500Dataset'),
    sampler=dict(shuffle=False, type='DefaultSampler'))
val_evaluator = dict(type='EdgeMetric')
visualizer = dict(
    type='EdgeVisualizer', vis_backends=[
        dict(type='LocalVisBackend'),
    ])
work_dir = 'plain'
