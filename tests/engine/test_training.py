"""Whole runs through mmengine's runner, with the shipped configs shrunk."""

import json

import numpy as np
import pytest
import torch
from downloads import read_edge_map, save
from mmengine.runner import Runner
from mmseg.apis import inference_model, init_model

from mmseg_edge.apis import EdgeInferencer
from mmseg_edge.benchmark import evaluate, evaluate_folders, read_result
from mmseg_edge.cli import main
from mmseg_edge.io import list_samples, read_annotations, split_folders
from mmseg_edge.paths import configs_folder

QUICK = configs_folder() / "ranked" / "ranked_r18_quick_bsds500.py"


@pytest.mark.parametrize(
    "hooks", [[], [{"type": "EMAHook", "momentum": 0.1, "update_buffers": True}]]
)
def test_checkpoints_carry_a_calibration_of_their_own_weights(shrunk, data_root, tmp_path, hooks):
    config = shrunk(QUICK, steps=9)
    config.train_cfg.val_interval, config.default_hooks.checkpoint.interval = 3, 4
    config.default_hooks.checkpoint.max_keep_ckpts = 5
    config.custom_hooks = hooks
    Runner.from_cfg(config).train()

    def predict(model, split):
        samples = list_samples(*split_folders(data_root / "bsds500", split))
        images, labels = zip(*samples, strict=True)
        maps = [inference_model(model, str(path)).pred_edge_map.data[0].numpy() for path in images]
        return np.stack(maps), np.stack([read_annotations(path) for (path,) in labels])

    (best,) = tmp_path.glob("best_*.pth")
    for checkpoint in tmp_path / "iter_4.pth", tmp_path / "iter_9.pth", best:
        model = init_model(config, str(checkpoint), "cpu")
        maps, labels = predict(model, "train")
        assert np.quantile(maps, [0.5, 1]) == pytest.approx([0.02, 0.99], abs=0.002)
        assert model.calibration.learned_size.tolist() == [97, 129]
        thin = EdgeInferencer(model, "cpu")(data_root / "bsds500/images/train").values()
        assert model.calibration.threshold == pytest.approx(evaluate(thin, labels).threshold)

    (log,) = tmp_path.glob("*/vis_data/scalars.json")
    logged = [json.loads(line).get("edge/ods", 0) for line in log.read_text().splitlines()]
    maps, labels = predict(model, "val")
    assert evaluate(np.rint(255 * maps).astype(np.uint8), labels).ods == max(logged)


def test_thin_maps_are_suppressed_once_by_the_metric_and_by_eval(shrunk, data_root, tmp_path):
    config = shrunk(configs_folder() / "ranked" / "ranked_r18_nms-odsf_quick_bsds500.py", steps=5)
    config.val_evaluator.output_dir = str(tmp_path / "maps")
    runner = Runner.from_cfg(config)
    runner.train()
    ods = runner.val()["edge/ods"]

    folder = data_root / "bsds500/groundTruth/val"
    maps = [read_edge_map(path) for path in sorted((tmp_path / "maps").iterdir())]
    labels = [read_annotations(path) for path in sorted(folder.iterdir())]
    assert ods == evaluate(maps, labels, nms=False).ods != evaluate(maps, labels).ods
    assert ods == evaluate_folders(tmp_path / "maps", folder).ods


def test_the_metric_offers_all_that_eval_does(shrunk, data_root, tmp_path):
    config = shrunk(configs_folder() / "ranked" / "ranked_r18_nms-odsf_quick_bsds500.py")
    settings = {"protocol": "nyud", "by_certainty": True, "crisp": True, "thresholds": 9}
    files = {"output_dir": str(tmp_path / "maps"), "result_file": str(tmp_path / "result.json")}
    config.test_evaluator = {"type": "EdgeMetric", **settings, **files}
    runner = Runner.from_cfg(config)
    logged = runner.test()
    labels = data_root / "bsds500/groundTruth/test"
    result = evaluate_folders(tmp_path / "maps", labels, map_polarity="bright", **settings)
    assert read_result(tmp_path / "result.json") == result
    assert logged["edge/c0.6_ois"] == result.by_certainty[0.6].ois
    assert logged["edge/crisp_ods"] == result.crisp.ods
    assert logged["edge/average_crispness"] == result.average_crispness

    runner.model.test_cfg.nms = False
    assert logged["edge/crisp_before_nms_ods"] == runner.test()["edge/crisp_ods"]


@pytest.mark.skipif(torch.__version__ < "2.2", reason="slow, and incomplete on a CPU")
def test_bfloat16_reaches_the_layers_but_not_the_losses(shrunk):
    config = shrunk(configs_folder() / "afpn" / "afpn_vgg16_quick_bsds500.py", steps=1)
    config.optim_wrapper.type = "BFloat16OptimWrapper"
    runner, seen = Runner.from_cfg(config), []
    head = runner.model.decode_head
    for module in head.reductions[0], head.loss_decode[0], head.loss_after_nms[0]:
        module.register_forward_hook(lambda _, __, output: seen.append(output.dtype))
    runner.train()
    assert seen[:6] == [torch.bfloat16] + 5 * [torch.float32]


def test_another_models_checkpoint_is_not_scored(shrunk, tmp_path):
    state = Runner.from_cfg(shrunk(QUICK)).model.state_dict()
    del state["decode_head.conv_seg.bias"]
    torch.save({"state_dict": state}, tmp_path / "other.pth")
    config = shrunk(QUICK)
    config.load_from = str(tmp_path / "other.pth")
    with pytest.raises(ValueError, match=r"missing, such as decode_head\.conv_seg\.bias"):
        Runner.from_cfg(config).test()


def test_saved_maps_never_replace_the_images(shrunk, data_root):
    config = shrunk(QUICK)
    config.test_evaluator.output_dir = str(data_root / "bsds500/images/test")
    with pytest.raises(ValueError, match="holds input images"):
        Runner.from_cfg(config).test()


def test_a_test_replaces_its_own_maps_and_no_other_file(shrunk, tmp_path):
    config = shrunk(QUICK)
    config.test_evaluator.output_dir = str(maps := tmp_path / "maps")
    for _ in range(2):
        Runner.from_cfg(config).test()
    *others, last = sorted(maps.iterdir())
    save(last, np.eye(9, dtype=bool))
    for each in others:
        each.unlink()
    label = last.read_bytes()
    with pytest.raises(FileExistsError, match=f"{last.name} is in the way"):
        Runner.from_cfg(config).test()
    assert {each: each.read_bytes() for each in maps.iterdir()} == {last: label}


def test_accumulated_steps_equal_one_larger_batch(shrunk):
    def trained(batch_size, counts):
        config = shrunk(configs_folder() / "hed/hed_vgg16_1xb10-40k_bsds-320x320.py", steps=counts)
        # Neither of these may depend on what else is in the batch.
        config.model.backbone.norm_eval = True
        config.model.decode_head.loss_decode.balanced = False
        config.model.decode_head.init_cfg = {"type": "Normal", "layer": "Conv2d", "std": 0.1}
        config.train_dataloader.batch_size = batch_size
        config.default_hooks.checkpoint.overwrite = True
        config.optim_wrapper.accumulative_counts = counts
        config.optim_wrapper.optimizer.lr, config.param_scheduler = 1e-5, None
        return Runner.from_cfg(config).train().decode_head.state_dict()

    together = trained(4, 1)
    torch.testing.assert_close(trained(2, 2), together)
    with pytest.raises(AssertionError):
        torch.testing.assert_close(trained(2, 1), together)


def test_training_shows_predictions_in_the_visualiser(shrunk, tmp_path):
    config = shrunk(QUICK)
    config.visualizer.name = tmp_path.name
    config.default_hooks.visualization.draw = True
    Runner.from_cfg(config).train()
    kinds = [path.name.partition("_")[0] for path in tmp_path.glob("*/vis_data/vis_image/*.png")]
    assert sorted(kinds) == 2 * ["train"] + 3 * ["val"]


def test_fine_tuning_starts_from_the_checkpoint_and_resumes_its_own_run(shrunk, tmp_path):
    first = Runner.from_cfg(
        shrunk(configs_folder() / "ranked/ranked_pico_val_bsds500.py", 5)
    ).train()
    config = shrunk(configs_folder() / "ranked/ranked_pico_finetune_own.py")
    config.work_dir, config.resume = str(tmp_path / "tuned"), True
    config.model.weights, config.model.backbone.weights = str(tmp_path / "iter_5.pth"), "unread"
    config.randomness.seed = 1
    runner = Runner.from_cfg(config)
    tuned = runner.train()
    assert runner.iter == 2
    weights = (each.decode_head.conv_seg.weight for each in (first, tuned))
    torch.testing.assert_close(*weights, atol=2e-3, rtol=0)


@pytest.mark.parametrize(
    ("name", "labels", "only"),
    [
        ("200k_nyud-rgb", "nyud/groundTruth/test", None),
        ("140k_multicue-edges", "multicue/groundTruth/edges", "multicue/splits/test_1.txt"),
    ],
)
def test_eval_repeats_the_score_of_each_datasets_test(
    shrunk, data_root, tmp_path, name, labels, only
):
    config = shrunk(configs_folder() / f"ranked/ranked_swin-b_rank-only_1xb1-{name}-320x320.py")
    config.test_evaluator.update(
        output_dir=str(tmp_path / "maps"), result_file=str(tmp_path / "a.json")
    )
    Runner.from_cfg(config).test()
    # An untrained model's maps can look like anything.
    flags = [
        "--map-polarity=bright",
        "--map-scale=255",
        *([f"--only={data_root / only}"] if only else []),
    ]
    folders = str(tmp_path / "maps"), str(data_root / labels)
    assert main(["eval", *folders, f"--json={tmp_path}/b.json", *flags]) == 0
    assert read_result(tmp_path / "a.json") == read_result(tmp_path / "b.json")
