import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

from burstwatch.core.boxes import Detections
from burstwatch.datasets.labels import Entry
from burstwatch.evaluation.audit import audit
from burstwatch.evaluation.frames import Frame
from burstwatch.evaluation.matching import match_frames
from burstwatch.evaluation.metrics import (
    best_threshold,
    bootstrap,
    confusion,
    curve,
    curves_by_type,
    mean_average_precision,
)
from burstwatch.evaluation.report import COCO_IOUS
from burstwatch.evaluation.tuning import tune_fusion, tune_threshold

LABELS = 1, 2, 4


def random_frame(rng):
    truths, doubts, found = rng.integers(1, 5), rng.integers(0, 2), rng.integers(1, 12)
    origins = rng.uniform(0, 100, (truths + doubts, 2))
    boxes, labels = np.hstack([origins, origins + rng.uniform(20, 60, origins.shape)]), rng.choice(LABELS, len(origins))
    near = rng.integers(0, len(boxes), found)
    guesses = np.where(rng.random(found) < 0.8, labels[near], rng.choice(LABELS, found))
    detections = Detections(
        boxes[near] + rng.uniform(-9, 9, (found, 4)) * rng.random((found, 1)), rng.random(found), guesses
    )
    return Frame(None, Detections(boxes[:truths], np.ones(truths), labels[:truths]), boxes[truths:], detections)


def reference(frames):
    def note(image, corners, label, **more):
        size = corners[2:] - corners[:2]
        return {
            "image_id": image,
            "category_id": int(label),
            "bbox": [*corners[:2], *size],
            "area": size.prod(),
            **more,
        }

    notes, results = [], []
    for image, (_, truth, doubtful, found) in enumerate(frames):
        notes += [note(image, corners, label, iscrowd=0) for corners, _, label in zip(*truth, strict=True)]
        notes += [note(image, corners, label, iscrowd=1) for corners in doubtful for label in LABELS]
        results += [note(image, corners, label, score=score) for corners, score, label in zip(*found, strict=True)]
    coco = COCO()
    coco.dataset = {
        "info": {},
        "images": [{"id": image} for image in range(len(frames))],
        "categories": [{"id": label} for label in LABELS],
        "annotations": [one | {"id": number} for number, one in enumerate(notes, 1)],
    }
    coco.createIndex()
    evaluation = COCOeval(coco, coco.loadRes(results), "bbox")
    evaluation.evaluate()
    evaluation.accumulate()
    evaluation.summarize()
    return evaluation


@settings(max_examples=25)
@given(st.integers(0, 10**6), st.integers(1, 12))
def test_precision_and_recall_agree_with_pycocotools(seed, count):
    rng = np.random.default_rng(seed)
    frames = [random_frame(rng) for _ in range(count)]
    matches, expected = match_frames(frames, COCO_IOUS), reference(frames)
    by_iou = [mean_average_precision(matches, row) for row in range(10)]
    assert [np.mean(by_iou), by_iou[0], by_iou[5]] == pytest.approx(expected.stats[:3])
    recalls = expected.eval["recall"][0, :, 0, -1]
    assert [one.recall.max(initial=0) for one in curves_by_type(matches).values()] == pytest.approx(
        recalls[recalls >= 0]
    )


def test_weights_count_a_frame_again():
    frames = [random_frame(np.random.default_rng(seed)) for seed in range(3)]
    weighted = curve(match_frames(frames, [0.5]), weights=np.array([2, 0, 1])).at(0.3)
    assert weighted == pytest.approx(curve(match_frames([frames[0], frames[0], frames[2]], [0.5])).at(0.3))


def test_bootstrap_draws_whole_days():
    right = np.arange(100) < 50
    assert bootstrap(right.astype(str), lambda weights: weights @ right / weights.sum()) == (0, 1)


def box(x, score, label):
    return (x, 0, x + 10, 10), score, label


KNOWN = Frame(
    Entry("a.png", (), (200, 10), "", None),
    truth=Detections.of([box(0, 1, 1), box(20, 1, 2), box(40, 1, 2)]),
    doubtful=np.array([[100, 0, 130, 10]]),
    found=Detections.of([box(0, 0.9, 1), box(20, 0.85, 3), box(60, 0.82, 4), box(110, 0.95, 2), box(80, 0.1, 2)]),
)


def test_worked_example():
    matches = match_frames([KNOWN], [0.5])
    assert curve(matches).at(0.5) == pytest.approx((1 / 3, 1 / 3, 1 / 3))
    assert best_threshold(matches) == pytest.approx((0.875, 0.5))
    assert curve(match_frames([KNOWN.merge_iii()], [0.5])).at(0.5)[2] == pytest.approx(2 / 3)
    table = confusion(match_frames([KNOWN], [0.5], by_type=False), 0.5)
    assert np.argwhere(table).tolist() == [[1, 1], [2, 3], [2, 6], [6, 4]]


def test_threshold_is_not_tuned_on_misses_alone():
    assert tune_threshold([KNOWN._replace(found=Detections.of([box(150, 0.99, 1)]))]) == (0.3, 0)


def test_audit():
    assert [(dispute.problem, dispute.labelled, dispute.found, dispute.x0) for dispute in audit([KNOWN], 0.8)] == [
        ("nothing there", "III", "", 40),
        ("another type", "III", "IIIs", 20),
        ("no label", "", "IV", 60),
    ]


@pytest.mark.parametrize("method", ["hard", "wbf"])
def test_search_finds_that_members_disagree_on_their_mistakes(method):
    truth = Detections.of([box(0, 1, 1)])
    members = [
        [KNOWN._replace(truth=truth, found=Detections.of([box(0, 0.6, 1), box(x, 0.9, 1)]))] for x in (20, 40, 60)
    ]
    assert tune_threshold(members[0])[1] == pytest.approx(2 / 3)
    assert tune_fusion(members, method).f1 == 1
