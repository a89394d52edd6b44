"""How far a student is from its teacher's maps.

Shapes: B images, each H rows by W columns. L is 3 with levels of detail, and otherwise 1.
"""

import torch
from torch import Tensor
from torch.nn.functional import softplus

from ...prediction.detail import LEVELS
from .labels import BatchLabels


def imitation_loss(logits: Tensor, labels: BatchLabels) -> Tensor:
    """The mean cross-entropy of (B, L, H, W) logits, at each sample's `details`.

    A single map learns the middle level.
    """
    taught = torch.stack([sample.gt_taught.data for sample in labels.samples])
    counts = logits.new_tensor(
        [[each in sample.details for each in LEVELS] for sample in labels.samples]
    )
    if logits.shape[1] == 1:
        taught, counts = taught[:, 1:2], counts[:, 1:2]
    # mmseg pads the crop and its labels, but not these maps.
    height, width = taught.shape[2:]
    logits, ignore = (each[..., :height, :width] for each in (logits, labels.ignore))
    # Faster on a CPU than torch's own cross-entropy.
    return ((softplus(logits) - logits * taught) * ~ignore * counts[..., None, None]).mean()
