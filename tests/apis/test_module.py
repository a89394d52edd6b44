import numpy as np
import pytest
import torch
from detectors import NMS, SLIDE, build
from downloads import scene
from second_device import DEVICE, second_device

from mmseg_edge.apis import EdgeInferencer, EdgeModule

PHOTOS = np.stack([scene(name)[0] for name in "ab"])
IMAGES = torch.tensor(PHOTOS).permute(0, 3, 1, 2) / 255


@pytest.fixture(scope="module")
def module():
    return EdgeModule()


@pytest.mark.parametrize(("detail", "thin"), [(0.5, False), (0.1, True), (0.9, False)])
def test_its_maps_are_the_inferencers(detail, thin):
    maps = EdgeModule(detail=detail, thin=thin)(IMAGES)
    expected = EdgeInferencer(detail=detail)(PHOTOS, soft=not thin)
    assert maps.shape == (2, 1, 70, 90)
    assert np.mean(abs(maps[:, 0].numpy() - expected) > 0.002) <= 0.001 * thin


def test_so_are_those_of_a_model_with_a_scale_windows_and_an_nms_layer(plugin):
    model = build(test_cfg={**SLIDE, "scale": 1.25, "flip": True}, nms=NMS)
    expected = EdgeInferencer(model, "cpu")(PHOTOS, soft=True)
    # The inferencer rounds the enlarged image to 8 bits.
    np.testing.assert_allclose(EdgeModule(model)(IMAGES)[:, 0], expected, atol=0.02)
    assert all(each.requires_grad for each in model.parameters())


def test_its_gradient_is_that_of_finite_differences():
    image = torch.rand(1, 3, 9, 11, dtype=torch.float64, requires_grad=True)
    assert torch.autograd.gradcheck(EdgeModule().double(), image, fast_mode=True)


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16, torch.float64])
def test_any_type_keeps_its_precision(module, dtype):
    images = IMAGES.to(dtype).requires_grad_()
    expected = module(images.float())
    with torch.autocast("cpu"):
        maps = torch.nn.Sequential(EdgeModule()).to(dtype)(images)
    assert maps.dtype == module(images).dtype == dtype
    torch.testing.assert_close(maps.float(), expected, atol=0.004, rtol=0)
    assert torch.autograd.grad(maps.sum(), images)[0].abs().max() > 0


@pytest.mark.gpu
@pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")
def test_it_gives_maps_and_gradients_on_a_gpu(module):
    images = IMAGES.cuda().requires_grad_()
    maps = EdgeModule().cuda()(images)
    torch.testing.assert_close(maps.cpu(), module(IMAGES), atol=0.02, rtol=0)
    assert torch.autograd.grad(maps.sum(), images)[0].abs().max() > 0


@pytest.mark.skipif(torch.__version__ < "2.4", reason="the stand-in needs PyTorch 2.4")
def test_it_runs_on_another_device(module):
    moved, expected = EdgeModule(), module(IMAGES)
    with second_device():
        with pytest.raises(ValueError, match="the module is on cpu"):
            moved(IMAGES.to(DEVICE))
        maps = moved.to(DEVICE)(IMAGES.to(DEVICE))
        assert maps.device == DEVICE
        torch.testing.assert_close(maps.cpu(), expected, atol=1e-3, rtol=0)


@pytest.mark.skipif(torch.__version__ < "2.4", reason="its compiler is too young")
def test_it_compiles_to_one_graph(module):
    compiled = torch.compile(module, fullgraph=True, backend="eager")
    for images in IMAGES, IMAGES[:1, :, :40]:
        torch.testing.assert_close(compiled(images), module(images))


def test_it_leaves_a_training_alone(module):
    state = torch.get_rng_state()
    parent = torch.nn.Sequential(EdgeModule()).train()
    assert torch.equal(state, torch.get_rng_state())
    assert not any(each.requires_grad for each in parent.parameters())
    torch.testing.assert_close(parent(IMAGES), module(IMAGES))


@pytest.mark.parametrize("shape", [(0, 3, 8, 8), (1, 1, 1, 40), (2, 3, 1, 1)])
def test_odd_shapes(module, shape):
    maps = module(torch.rand(shape))
    assert maps.shape == (shape[0], 1, *shape[2:])
    assert ((maps >= 0) & (maps <= 1)).all()


@pytest.mark.parametrize(
    "images", [IMAGES[0], IMAGES.movedim(1, 3), 255 * IMAGES, 2 * IMAGES - 1, IMAGES.byte()]
)
def test_other_layouts_and_ranges_are_refused(module, images):
    with pytest.raises(ValueError, match="images must be"):
        module(images)


@pytest.mark.parametrize("wrap", [lambda each: each[0], lambda each: each, list, iter])
def test_the_inferencer_does_not_drop_a_gradient(wrap):
    with pytest.raises(ValueError, match="EdgeModule"):
        EdgeInferencer()(wrap(IMAGES.movedim(1, 3).clone().requires_grad_()))
