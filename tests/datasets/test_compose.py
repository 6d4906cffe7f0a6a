import numpy as np
import pytest

from burstwatch.datasets.compose.library import Library
from burstwatch.datasets.compose.samples import WIDTH, draw_sample
from burstwatch.datasets.compose.scene import load_scenes
from burstwatch.datasets.marks import Mark, move_marks
from burstwatch.datasets.storage import read_dataset
from burstwatch.detection.views.scout import ROWS


def test_files_become_one_scene_with_whole_bursts(hour, hour_set):
    (scene,) = load_scenes(read_dataset(hour_set, "train"))
    marks = move_marks(scene.marks, (0, 0), (1, 1), scene.values.shape)
    assert [mark.type for mark in marks] == [label.type for label in hour.labels]
    for mark, label in zip(marks, hour.labels, strict=True):
        assert mark.right - mark.left == pytest.approx(label.end - label.start, abs=0.1)
        assert scene.frequencies[round(mark.top)] == pytest.approx(label.high, abs=0.01)


def test_a_sliver_is_not_a_sure_label():
    marks = move_marks([Mark("II", 0, 10, 400, 50), Mark("III", 500, 10, 510, 50)], (0, 380), (1, 1), (100, 768))
    assert [(mark.left, mark.right, mark.sure) for mark in marks] == [(0, 20, False), (120, 130, True)]


def test_samples_are_seeded_finite_and_labelled_inside(hour_set, pictures):
    library = Library(load_scenes(read_dataset(hour_set, "train") + read_dataset(pictures, "train")))
    kinds = set()
    for seed in range(200):
        sample = draw_sample(np.random.default_rng(seed), library)
        labels = sample.labels[sample.labels[:, 4] >= 0]
        assert np.isfinite(sample.image).all()
        assert (labels[:, :2] <= labels[:, 2:4]).all()
        assert (labels[:, :4] >= 0).all() and (labels[:, :4] <= np.array([WIDTH, ROWS] * 2) + 1e-3).all()
        kinds |= set(labels[:, 4])
    assert kinds == set(range(6))
    assert (draw_sample(np.random.default_rng(199), library).image == sample.image).all()
