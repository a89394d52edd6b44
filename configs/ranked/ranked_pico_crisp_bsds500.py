# Fine lines straight from the network: the recipe of `pico`, with a sharpener.
_base_ = ["ranked_pico_val_bsds500.py"]

model = dict(
    decode_head=dict(sharpener=dict(type="Sharpener"), nms=dict(type="NMSLayer", as_scorer=True))
)
val_evaluator = test_evaluator = dict(crisp=True)
