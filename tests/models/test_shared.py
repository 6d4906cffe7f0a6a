import pytest
import torch

from burstwatch.models.detr4sbrs.attention import DeformableAttention
from burstwatch.models.shared.assigners import Anchors, assign_atss, assign_task_aligned
from burstwatch.models.shared.base import Truth
from burstwatch.models.shared.losses import ciou_loss
from burstwatch.models.tood.head import align
from burstwatch.models.yolov5.loss import Level, match

ANCHORS = Anchors.of([torch.zeros(1, 1, 16, 16), torch.zeros(1, 1, 8, 8)])


@pytest.mark.parametrize("box", [[300, 20, 300, 20], [300, 20, 310, 20], [300, 20, 300, 90]])
def test_collapsed_prediction_has_a_finite_gradient(box):
    predicted = torch.tensor([box], dtype=torch.float32, requires_grad=True)
    ciou_loss(predicted, torch.tensor([[295.0, 10, 305, 80]])).backward()
    assert predicted.grad.isfinite().all()


def test_atss_gives_a_thin_box_anchors_of_its_own():
    owner, _ = assign_atss(
        ANCHORS, Truth(torch.tensor([[31.0, 10, 33, 100], [60, 60, 124, 124]]), torch.tensor([0, 1]))
    )
    assert set(owner.tolist()) == {-1, 0, 1}
    assert ((ANCHORS.centres[owner == 0, 0] - 32).abs() <= 4).all()
    assert (ANCHORS.centres[owner == 1] >= 60).all()


def test_task_aligned_takes_the_top_13_and_scales_them_to_the_best_iou():
    truth = Truth(torch.tensor([[0.0, 0, 100, 100]]), torch.tensor([0]))
    boxes, scores = torch.tensor([0.0, 0, 100, 80]).expand(320, 4), torch.linspace(0.9, 0.1, 320)[:, None]
    owner, quality = assign_task_aligned(ANCHORS, truth, boxes, scores)
    assert (owner == 0).nonzero().flatten().tolist() == list(range(13))
    torch.testing.assert_close(quality[:13], 0.8 * scores[:13, 0] / 0.9)


def test_yolo_matches_by_ratio_in_three_cells():
    level = Level(None, torch.zeros(1, 3, 8, 8), None, torch.tensor([[10.0, 10], [10, 90], [50, 10]]), 8)
    _, anchor, row, column = match(torch.tensor([[13.0, 25, 23, 35]]), level)
    assert sorted(zip(anchor.tolist(), row.tolist(), column.tolist(), strict=True)) == [(0, 3, 1), (0, 3, 2), (0, 4, 2)]


def test_an_offset_takes_a_side_from_the_neighbour():
    reach, offsets = 2 + torch.rand(1, 4, 3, 5), torch.zeros(1, 8, 3, 5)
    offsets[:, 4] = 1  # the right side, one cell to the right
    aligned = align(reach, offsets)
    torch.testing.assert_close(aligned[:, [0, 1, 3]], reach[:, [0, 1, 3]])
    torch.testing.assert_close(aligned[:, 2, :, :-1], reach[:, 2, :, 1:] + 1)


def test_deformable_attention_reads_at_its_reference():
    attention, memory = DeformableAttention(16, levels=1), torch.randn(2, 3 * 5, 16)
    torch.nn.init.zeros_(attention.offsets.bias)
    read = attention(torch.randn(2, 1, 16), torch.tensor([[[3.5 / 5, 1.5 / 3]]]), memory, [(3, 5)])
    torch.testing.assert_close(read[:, 0], attention.output(attention.values(memory[:, 1 * 5 + 3])))
