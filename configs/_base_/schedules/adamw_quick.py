train_cfg = dict(type="IterBasedTrainLoop", max_iters=5000, val_interval=2500)
optim_wrapper = dict(
    type="OptimWrapper",
    optimizer=dict(type="AdamW", lr=2e-3, weight_decay=0.01),
    paramwise_cfg=dict(custom_keys=dict(backbone=dict(lr_mult=0.15))),
)
# The warm-up multiplies the decay, which runs to `max_iters`.
param_scheduler = [
    dict(type="LinearLR", start_factor=0.02, end=100, by_epoch=False),
    dict(type="PolyLR", power=1.0, eta_min=0.0, by_epoch=False),
]
# Validate and save a running average of the weights, and of BatchNorm's noisy statistics. It spans
# the last tenth of the steps so far, and at most 250, so short runs work too.
custom_hooks = [
    dict(
        type="EMAHook",
        ema_type="MomentumAnnealingEMA",
        gamma=10,
        momentum=0.004,
        update_buffers=True,
    )
]
