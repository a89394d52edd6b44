ce_dice = [
    # A sum over pixels, scaled down to the size of Dice.
    dict(type="EdgeCrossEntropyLoss", balanced=False, loss_weight=0.001),
    dict(type="EdgeDiceLoss"),
]
