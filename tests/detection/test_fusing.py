import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from burstwatch.core.boxes import Box, Detections
from burstwatch.detection.stitching import group_pieces, stitch
from burstwatch.detection.voting import suppress, vote


def test_agreeing_candidates_of_a_family_become_one_box():
    corners = np.array([[0, 0, 10, 10], [2, 0, 12, 10], [1, 0, 11, 10], [0, 0, 30, 10], [50, 0, 60, 10.0]])
    fused = vote(
        Detections(corners, np.array([0.9, 0.9, 0.9, 0.8, 0.3]), np.array([2, 3, 3, 1, 2])), np.ones((5, 4)), 0.5
    )
    assert fused.labels.tolist() == [3, 1]
    assert fused.corners[0] == pytest.approx([1, 0, 11, 10])


def test_each_side_comes_from_the_candidate_that_knows_it():
    candidates = Detections(np.array([[0, 0, 12, 10], [2, 0, 10, 10.0]]), np.array([0.9, 0.9]), np.array([1, 1]))
    assert vote(candidates, np.array([[1, 1, 0, 1], [0, 1, 1, 1]]), 0.5).corners[0] == pytest.approx([0, 0, 10, 10])


@pytest.mark.parametrize(("score", "boxes"), [(0.75, 1), (0.95, 2)])
def test_only_a_sure_candidate_draws_a_burst_out(score, boxes):
    candidates = Detections(np.array([[10, 0, 30, 10], [0, 0, 15, 10.0]]), np.array([0.99, score]), np.array([4, 4]))
    assert len(vote(candidates, np.ones((2, 4)), 0.7).scores) == boxes


def test_of_two_guesses_at_the_same_emission_the_better_stays():
    candidates = Detections(np.array([[0, 0, 10, 10], [1, 0, 10, 10.0]]), np.array([0.8, 0.9]), np.array([1, 4]))
    assert vote(candidates, np.ones((2, 4)), 0.5).labels.tolist() == [4]
    assert suppress(candidates, 0.5, max_iou=0.6).labels.tolist() == [4, 1]


def test_groups_that_overlap_are_one_group():
    assert stitch([Box("IIIs", 0, 200, 40, 90), Box("IIIs", 150, 400, 40, 90)], 0.7) == [Box("IIIs", 0, 400, 40, 90)]


def test_a_weak_box_never_stretches_a_confident_one():
    boxes = [Box("II", 0, 300, 40, 90, 0.9), Box("II", 250, 900, 40, 90, 0.1), Box("II", 50, 200, 40, 90, 0.2)]
    assert stitch(boxes, firm=0.7) == boxes[:2]


PIECES = [
    Box("II", 0, 300, 60, 120),
    Box("II", 320, 600, 40, 70),  # carries on after a lull
    Box("II", 20, 200, 30, 50),  # the other harmonic
    Box("II", 1000, 1200, 40, 70),
    Box("III", 100, 110, 40, 90),
    Box("IIIs", 101, 130, 40, 90),  # the same, from the next window
    Box("III", 140, 150, 40, 90),
]


@given(st.permutations(range(len(PIECES))))
def test_pieces_group_alike_in_any_order(order):
    groups = group_pieces([PIECES[index] for index in order], firm=0.7)
    assert sorted(sorted(order[index] for index in group) for group in groups) == [[0, 1, 2], [3], [4, 5], [6]]
