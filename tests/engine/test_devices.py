"""What a GPU would object to, and how often a step would wait for one."""

import warnings

import pytest
import torch
from mmengine.runner import Runner
from second_device import DEVICE, second_device

from mmseg_edge.ops import rank_sort_loss
from mmseg_edge.paths import configs_folder

pytestmark = pytest.mark.skipif(torch.__version__ < "2.4", reason="the stand-in needs PyTorch 2.4")


def test_the_stand_in_is_as_strict_as_cuda_and_counts_its_waits():
    with second_device() as waits:
        values = torch.arange(4.0, device=DEVICE)
        for fault in lambda: values + torch.ones(4), lambda: torch.ones(4)[values.long()]:
            with pytest.raises(RuntimeError, match="left on the CPU"):
                fault()
        with pytest.raises((RuntimeError, TypeError)):
            values.numpy()
        assert not waits
        assert (values * torch.tensor(2))[values > 1].tolist() == [4, 6]
        assert values.nonzero().sum().item() == 6
        assert waits.total() == 4


@pytest.mark.parametrize(
    "options", [{}, {"interpolated": True, "weight_by_uncertainty": True}], ids=str
)
def test_rank_and_sort_waits_twice_and_gives_the_cpus_gradient(options):
    scores, certainty = torch.rand(2, 1, 9, 9), torch.randint(-4, 5, (2, 1, 9, 9)).clamp(min=0) / 4
    tensors = scores, certainty, torch.rand(scores.shape) < 0.2

    def gradient(scores, certainty, ignore):
        loss = rank_sort_loss(scores.requires_grad_(), certainty, ignore=ignore, **options)
        return torch.autograd.grad(loss, scores)[0]

    with second_device() as waits:
        found = gradient(*(each.to(DEVICE) for each in tensors))
        assert waits.total() == 2
        assert torch.equal(found.cpu(), gradient(*tensors))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("ranked/ranked_swin-b_1xb1-200k_bsds-320x320", 2),
        ("ranked/ranked_swin-b_rank-only_1xb1-200k_bsds-320x320", 1),
        ("ranked/ranked_swin-t_fast_bsds500", 2),
        ("ranked/ranked_pico_val_bsds500", 2),
        ("afpn/afpn_vgg16_1xb10-40k_bsds-320x320", 5),
    ],
)
def test_how_often_a_training_step_waits(shrunk, name, expected):
    with second_device() as waits:
        runner = Runner.from_cfg(shrunk(configs_folder() / f"{name}.py"))
        optimizer = runner.build_optim_wrapper(runner.optim_wrapper)
        batch = next(iter(runner.train_dataloader))
        waits.clear()
        runner.model.train_step(batch, optimizer)
        assert waits.total() == expected, waits


@pytest.mark.gpu
@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")
def test_rank_and_sort_waits_at_most_twice_for_a_real_gpu():
    scores = torch.rand(1, 1, 320, 320, device="cuda", requires_grad=True)
    certainty = torch.randint_like(scores, -50, 7).clamp(min=0) / 6
    torch.cuda.set_sync_debug_mode("warn")
    try:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            rank_sort_loss(scores, certainty, ignore=scores < 0.1).backward()
    finally:
        torch.cuda.set_sync_debug_mode("default")
    assert 1 <= sum("synchronizing" in str(each.message) for each in caught) <= 2
