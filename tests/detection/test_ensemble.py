from zipfile import ZipFile

import numpy as np
import pytest
from ensemble_boxes import weighted_boxes_fusion
from hypothesis import given
from hypothesis import strategies as st

import burstwatch
from burstwatch import FileError
from burstwatch.core.boxes import Detections
from burstwatch.detection.ensemble import save_ensemble
from burstwatch.detection.fusion import Fusion, rank_weights
from burstwatch.detection.loading import SCOUT, load_detector


@given(st.integers(0, 10**6), st.integers(1, 6), st.sampled_from([0.2, 0.55, 0.8]), st.sampled_from([0, 0.3]))
def test_weighted_fusion_agrees_with_ensemble_boxes(seed, count, cluster_iou, member_score):
    rng = np.random.default_rng(seed)
    objects = np.tile(rng.uniform(0.1, 0.6, (3, 2)), 2) + np.array([0, 0, 0.25, 0.25])
    members = [
        Detections(
            objects[rng.integers(0, 3, n)] + rng.uniform(-0.05, 0.05, (n, 4)), rng.random(n), rng.integers(1, 3, n)
        )
        for n in rng.integers(0, 7, count)
    ]
    weights = rank_weights(rng.random(count))
    corners, scores, labels = weighted_boxes_fusion(*zip(*members, strict=True), weights, cluster_iou, member_score)
    fused = Fusion(member_score=member_score, cluster_iou=cluster_iou, weights=weights).fuse(members)
    np.testing.assert_allclose(fused.corners, corners, atol=1e-5)
    np.testing.assert_allclose(fused.scores, scores.clip(max=1), atol=1e-5)
    assert fused.labels.tolist() == labels.tolist()


MEMBERS = [
    Detections.of([((0, 0, 10, 10), 0.5, 1), ((0, 0, 10, 10), 0.4, 1)]),
    Detections.of([((2, 0, 10, 10), 0.6, 1)]),
    Detections.of([((2, 0, 14, 10), 0.9, 4), ((50, 0, 60, 10), 0.1, 2)]),
    Detections.of([]),
]


def test_hard_voting_takes_the_majority_and_its_median_box():
    corners, scores, labels = Fusion(method="hard", member_score=0.2).fuse(MEMBERS)
    assert (corners.tolist(), scores.tolist(), labels.tolist()) == ([[0, 0, 10, 10]], [2 / 4], [1])


def test_soft_voting_takes_the_most_confident_class_and_the_mean_box():
    corners, scores, labels = Fusion(method="soft", member_score=0.2).fuse(MEMBERS)
    assert (corners.tolist(), scores.tolist(), labels.tolist()) == ([[1, 0, 11, 10]], [0.9], [4])


def test_rank_weights():
    assert rank_weights([0.6, 0.9, 0.1]) == pytest.approx(np.sqrt([2, 3, 1]), abs=1e-4)


def test_saved_ensemble_is_used_like_a_model(hour_files, tmp_path):
    save_ensemble([SCOUT, SCOUT], Fusion(method="hard", member_score=0.7, min_score=1), tmp_path / "two.zip")
    bursts = burstwatch.detect(hour_files, model=tmp_path / "two.zip")
    assert [(burst.type, burst.score) for burst in bursts] == [(kind, 1) for kind in ("III", "IIIs", "V", "II", "IV")]


@pytest.mark.parametrize(
    ("manifest", "cause"),
    [
        ('{"members": ["gone.onnx"], "fusion": {}}', "whole"),
        ('{"format_version": 2, "members": ["a"], "fusion": {}}', "newer"),
    ],
)
def test_broken_ensemble_is_refused(tmp_path, manifest, cause):
    with ZipFile(tmp_path / "bad.zip", "w") as archive:
        archive.writestr("ensemble.json", manifest)
    with pytest.raises(FileError, match=cause):
        load_detector((tmp_path / "bad.zip",))
