"""Scout's targets and loss.

Every cell inside a box is a positive and votes for that box. Real bursts are few and their extents are a matter of
taste, so this dense target teaches more from each one than picking the few best cells would.
"""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from burstwatch.core.boxes import FAMILY
from burstwatch.datasets.labels import LABEL_TYPES
from burstwatch.models.scout.network import CELL_HEIGHT, CELL_WIDTH, FAMILIES, III_TYPES, Cells, cell_centres

# The families that a doubtful region of each type might turn out to be.
MIGHT_BE = {"I": ("I", "III", "IV"), "III": ("III",), "IIIs": ("III", "I"), "V": ("III", "IV")}
# The cells in a usual burst of each family, and a weight that evens out their sizes.
USUAL_CELLS = (150.0, 16.0, 350.0, 300.0)
FAMILY_WEIGHT = (0.22, 1.0, 0.12, 0.15)
SUBTYPE_WEIGHT = 0.15
MOVED_WEIGHT, BOLDER_WEIGHT = 0.03, 0.3
REACH_WEIGHT, RING_WEIGHT = 0.45, 1.5


class Targets(NamedTuple):
    """Each is (batch, families, rows, columns), but `reach` has 4 sides after the families.

    `ring` weighs the cells just outside a box.
    """

    present: Tensor
    weight: Tensor
    ring: Tensor
    reach: Tensor
    label: Tensor


def scout_loss(cells: Cells, labels: Tensor, trust: Tensor) -> dict[str, Tensor]:
    """The parts of the loss, to be summed. `labels` and `trust` are batches of those of a `Sample`."""
    target = assign(labels, trust, cells.presence)
    scale = labels.new_tensor(FAMILY_WEIGHT)[:, None, None] / (10 * len(labels))
    weight, belief = target.weight * scale, cells.presence.detach().sigmoid()
    positive = weight * target.present
    # A cell that fires just outside a box votes too. Untaught, it would draw the box out to itself.
    voting = positive + target.ring * scale * belief

    entropy = functional.binary_cross_entropy_with_logits(cells.presence, target.present, reduction="none")
    hardness = 0.25 + (belief - target.present).abs()
    reach = functional.smooth_l1_loss(cells.reach, target.reach, beta=0.1, reduction="none").sum(2)
    beams = FAMILIES.index("III")
    subtypes = torch.tensor([III_TYPES.index(k) if k in III_TYPES else 0 for k in LABEL_TYPES], device=labels.device)
    subtype = functional.cross_entropy(cells.subtype, subtypes[target.label[:, beams]], reduction="none")
    return {
        "presence": (entropy * hardness * weight).sum(),
        "reach": REACH_WEIGHT * (reach * voting).sum(),
        "subtype": SUBTYPE_WEIGHT * (subtype * positive[:, beams]).sum(),
    }


def drift_loss(cells: Cells, before: Cells) -> Tensor:
    """How far a tuned network has moved from its start: in boxes, in types, and in believing more than it did."""
    belief = before.presence.sigmoid()
    moved = functional.smooth_l1_loss(cells.reach, before.reach, beta=0.1, reduction="none").sum(2) * belief
    retyped = (cells.subtype - before.subtype).square().sum(1) * belief[:, FAMILIES.index("III")]
    bolder = functional.relu(cells.presence - before.presence) * cells.presence.detach().sigmoid()
    return (MOVED_WEIGHT * (moved.sum() + retyped.sum()) + BOLDER_WEIGHT * bolder.sum()) / len(belief)


@torch.no_grad()
def assign(labels: Tensor, trust: Tensor, grid: Tensor) -> Targets:
    labels = labels[:, : max(1, int((labels[..., 4] >= 0).sum(1).max()))]
    kind, sure = labels[..., 4].long(), labels[..., 5] > 0
    corners = labels[..., :4] / labels.new_tensor([CELL_WIDTH, CELL_HEIGHT] * 2)
    middle = ((corners[..., :2] + corners[..., 2:]) / 2)[..., None, None]
    half = ((corners[..., 2:] - corners[..., :2]) / 2).clamp(min=0.6)[..., None, None]
    centres = cell_centres(grid)
    offset = (centres - middle).abs()  # (batch, labels, 2, rows, columns)
    inside = (offset <= half).all(2)[:, :, None]
    around = (offset <= 1.4 * half + 2).all(2)[:, :, None]
    near = (offset <= 1.15 * half + 0.7).all(2)[:, :, None]

    # The extra last row is for the index -1 of an empty label.
    own = [[FAMILY.get(name) == family for family in FAMILIES] for name in (*LABEL_TYPES, "")]
    might = [
        [family in MIGHT_BE.get(name, FAMILIES * bool(name)) for family in FAMILIES] for name in (*LABEL_TYPES, "")
    ]
    is_own, might_be = (torch.tensor(table, device=labels.device)[kind] for table in (own, might))
    burst = (is_own & sure[..., None])[..., None, None]
    doubt = (might_be & (~sure | (kind == LABEL_TYPES.index("other")))[..., None])[..., None, None]

    # A cell in several boxes of a family belongs to the one whose centre it is relatively nearest.
    centrality = torch.exp(-0.7 * ((offset / half) ** 2).sum(2))[:, :, None]
    claim, owner = ((centrality + 1) * (inside & burst) + (centrality + 1e-3) / 2 * (around & ~inside & burst)).max(1)
    best = (claim - 1).clamp(min=0)
    batch = torch.arange(len(labels), device=labels.device)[:, None, None, None]
    size = 4 * half.prod(2)[..., 0, 0][batch, owner]
    evening = (labels.new_tensor(USUAL_CELLS)[:, None, None] / size).sqrt().clamp(0.4, 2.5)
    absent = trust[:, None, None, None] * ~(near & doubt).any(1) * torch.where((near & burst).any(1), 0.25, 1.0)

    box = corners[batch, owner].permute(0, 1, 4, 2, 3)
    reach = torch.cat([centres - box[:, :, :2], box[:, :, 2:] - centres], 2).asinh()
    present, ring = best > 0, (claim > 0) & (best == 0)
    weight = torch.where(present, 1.6 * best * evening, absent)
    return Targets(present.float(), weight, RING_WEIGHT * ring * evening, reach, kind[batch, owner])
