# Minutes on a laptop's CPU: trains on train, and keeps the best checkpoint on val.
_base_ = [
    "../_base_/models/ranked_r18.py",
    "../_base_/datasets/bsds500_quick.py",
    "../_base_/schedules/adamw_quick.py",
    "../_base_/default_runtime.py",
]

# ResNet halves the image at once, so it sees fine edges better when they are a little enlarged.
model = dict(test_cfg=dict(scale=1.25))

default_hooks = dict(checkpoint=dict(interval=2500, save_best="edge/ods", rule="greater"))
