import numpy as np
import pytest
import torch

from burstwatch.core.boxes import BURST_TYPES, Detections
from burstwatch.datasets.labels import LABEL_TYPES
from burstwatch.detection.voting import vote
from burstwatch.models.scout.decode import TYPES, DecodedScout
from burstwatch.models.scout.loss import assign, scout_loss
from burstwatch.models.scout.network import Scout


def labels(*boxes):
    rows = [[*corners, LABEL_TYPES.index(kind), sure] for kind, corners, sure in boxes]
    return torch.tensor([[*rows, [-1] * 6]], dtype=torch.float32)


def test_doubt_spares_only_the_families_it_could_be_and_sure_wins():
    given = labels(("III", (80, 0, 160, 96), 0), ("III", (97, 24, 103, 48), 1))
    target = assign(given, torch.ones(1), torch.zeros(1, 4, 8, 32))
    assert target.present.nonzero().tolist() == [[0, 1, 2, 12], [0, 1, 3, 12]]
    assert target.weight[0, 1, 2, 12] > 0
    assert target.weight[0, :, 6, 17].tolist() == [1, 0, 1, 1]
    assert target.weight[0, :, 6, 28].tolist() == [1, 1, 1, 1]


def test_a_cell_just_outside_a_box_is_taught_that_the_edge_lies_behind_it():
    target = assign(labels(("II", (40, 24, 120, 60), 1)), torch.ones(1), torch.zeros(1, 4, 8, 32))
    assert (target.present[0, 0, 3, 16], target.ring[0, 0, 3, 16] > 0, target.ring[0, 0, 3, 30]) == (0, True, 0)
    assert 8 * target.reach[0, 0, 2, 3, 16].sinh() == pytest.approx(120 - 132, abs=1e-3)


def test_learns_to_give_back_its_labels():
    torch.manual_seed(0)
    boxes = [("II", (20, 10, 140, 50), 1), ("V", (180, 40, 220, 90), 1)]
    image, bands = 0.3 * torch.randn(1, 1, 96, 256), torch.zeros(1, 2, 96, 1)
    for _, (left, top, right, bottom), _ in boxes:
        image[..., top:bottom, left:right] += 2
    network = Scout()
    optimizer = torch.optim.Adam(network.parameters(), 3e-3)
    for _ in range(150):
        optimizer.zero_grad()
        sum(scout_loss(network(image, bands), labels(*boxes), torch.ones(1)).values()).backward()
        optimizer.step()
    corners, scores, kinds, precision = (
        output[0].detach().numpy() for output in DecodedScout(network).eval()(image, bands)
    )
    found = vote(Detections(corners, scores, np.array([BURST_TYPES.index(TYPES[k]) for k in kinds])), precision, 0.7)
    found = {BURST_TYPES[label]: corners for label, corners in zip(found.labels, found.corners, strict=True)}
    assert found.keys() == {"II", "V"}
    for kind, corners, _ in boxes:
        assert found[kind] == pytest.approx(corners, abs=8)
