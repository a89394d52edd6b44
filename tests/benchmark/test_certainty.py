import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from mmseg_edge.benchmark import annotator_certainties, certainty_map


def random_annotations(seed, count):
    return np.random.default_rng(seed).random((count, 20, 25)) < 0.2


@given(st.integers(0, 2**31), st.integers(1, 6))
def test_no_tolerance_is_label_averaging(seed, count):
    annotations = random_annotations(seed, count)
    np.testing.assert_allclose(certainty_map(annotations, 0), annotations.mean(0), rtol=1e-6)


@given(st.integers(0, 2**31), st.integers(1, 6))
def test_each_labelled_pixel_has_a_whole_number_of_votes(seed, count):
    annotations = random_annotations(seed, count)
    votes = annotator_certainties(annotations, 0.06) * count
    np.testing.assert_array_equal(votes > 0, annotations)
    np.testing.assert_allclose(votes, np.rint(votes).clip(0, count), atol=1e-5)


def test_one_stroke_supports_only_the_nearer_of_two():
    first, second = np.zeros((2, 200, 200), bool)
    first[[49, 52]], second[50] = True, True
    assert certainty_map([first, second])[49:53, 100].tolist() == [1, 1, 0, 0.5]
