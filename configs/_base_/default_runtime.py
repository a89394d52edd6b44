default_scope = "mmseg"
custom_imports = dict(imports=["mmseg_edge.plugin"])

default_hooks = dict(
    logger=dict(type="LoggerHook", interval=50, log_metric_by_epoch=False),
    checkpoint=dict(type="SafeCheckpointHook", by_epoch=False, interval=5000, max_keep_ckpts=2),
    memory=dict(type="MemoryReuseHook"),
    data_check=dict(type="DataCheckHook"),
    calibration=dict(type="CalibrationHook"),
    visualization=dict(type="SegVisualizationHook", interval=1),
)
visualizer = dict(type="EdgeVisualizer", vis_backends=[dict(type="LocalVisBackend")])
log_processor = dict(by_epoch=False, window_size=50)
env_cfg = dict(dist_cfg=dict(backend="nccl"))
model_wrapper_cfg = dict(type="DeviceNeutralDataParallel")
randomness = dict(seed=0, diff_rank_seed=True)
tta_model = dict(type="EdgeTTAModel")
