# The rate suits a loss that is summed over each image's pixels.
train_cfg = dict(type="IterBasedTrainLoop", max_iters=40_000, val_interval=5000)
optim_wrapper = dict(
    type="OptimWrapper", optimizer=dict(type="SGD", lr=1e-6, momentum=0.9, weight_decay=2e-4)
)
# It falls to a tenth half way to `max_iters`.
param_scheduler = [dict(type="RelativeStepLR", shares=[0.5], gamma=0.1, by_epoch=False)]
