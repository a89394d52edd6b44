# For minutes on a GPU with bfloat16: the bundled model's recipe, on Swin-T and in larger batches.
_base_ = ["ranked_pico_bundled_bsds500.py"]

model = dict(
    backbone=dict(
        _delete_=True,
        type="SwinEncoder",
        weights="swin_tiny_patch4_window7_224.ms_in1k",
        embed_dims=96,
        depths=(2, 2, 6, 2),
        num_heads=(3, 6, 12, 24),
        drop_path_rate=0.2,
    ),
    decode_head=dict(channels=64),
    test_cfg=dict(size_divisor=32),
)

# Every stage's side is then a whole number of windows.
_base_.train_dataloader.dataset.pipeline[3].crop_size = (224, 224)
train_dataloader = dict(batch_size=32, num_workers=12, pin_memory=True)
optim_wrapper = dict(type="BFloat16OptimWrapper")
train_cfg = dict(max_iters=3000)
default_hooks = dict(checkpoint=dict(interval=3000))
