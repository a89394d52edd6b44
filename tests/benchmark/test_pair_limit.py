import numpy as np
import pytest
from scipy.ndimage import gaussian_filter
from scipy.spatial import KDTree

from mmseg_edge.benchmark import Protocol, counts, evaluate, pair_limit


@pytest.mark.parametrize("settings", [{}, {"nms": False}, {"crisp": True}], ids=str)
def test_a_map_far_past_the_limit_on_pairs_is_refused_from_a_sample(monkeypatch, settings):
    noise = np.random.default_rng(0).random((3000, 4000), np.float32)
    labels = np.zeros(noise.shape, bool)
    labels[::40] = True
    predictions = counts._predictions

    def only_of_samples(edge_map, *more):
        assert edge_map.size < noise.size / 50
        return predictions(edge_map, *more)

    monkeypatch.setattr(counts, "_predictions", only_of_samples)
    with pytest.raises(ValueError, match="pairs of pixels"):
        evaluate([noise], [[labels]], **settings)


@pytest.mark.parametrize("seed", range(5))
def test_the_sample_refuses_no_map_within_the_limit(monkeypatch, seed):
    rng = np.random.default_rng(seed)
    edge_map = gaussian_filter(rng.random((200, 300), np.float32), seed) * (
        rng.random((200, 1)) < 0.7
    )
    labels = rng.random((1, 200, 300)) < 0.01
    protocol = Protocol(max_dist=0.03, nms=seed % 2 == 0)
    pixels = np.transpose(counts.find_hits(edge_map, labels, protocol).pixels)
    pairs = KDTree(pixels).count_neighbors(
        KDTree(np.argwhere(labels[0])), 0.03 * np.hypot(200, 300)
    )
    monkeypatch.setattr(pair_limit, "MAX_PAIRS", pairs)
    counts.check_matchable(edge_map, labels, protocol)
    monkeypatch.setattr(pair_limit, "MAX_PAIRS", pairs // 2)
    with pytest.raises(ValueError, match="pairs of pixels"):
        counts.check_matchable(edge_map, labels, protocol)
