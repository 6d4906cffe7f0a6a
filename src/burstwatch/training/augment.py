"""The papers' augmentations, on torchvision's transforms."""

from collections.abc import Callable, Collection
from typing import Literal, NamedTuple

import torch
from torch import Tensor
from torchvision import tv_tensors
from torchvision.transforms import v2

Augmentation = Literal["mosaic", "flip", "vertical-flip", "crop", "affine", "scale-shift", "photometric", "corruptions"]
# A box is dropped when less than this share of it is left.
MIN_VISIBLE = 0.15


class Example(NamedTuple):
    """An image (3, height, width) of bytes, corners (n, 4) and class indices (n,)."""

    image: Tensor
    boxes: Tensor
    classes: Tensor


class Augmenter:
    """Draws on PyTorch's global random numbers. Images keep their size."""

    def __init__(self, chosen: Collection[Augmentation], height: int, width: int) -> None:
        self._mosaic, self._size = "mosaic" in chosen, (height, width)
        shape = width / height
        corruptions = [
            v2.GaussianNoise(sigma=0.04),
            v2.GaussianBlur(5, (0.5, 1.5)),
            v2.JPEG((10, 50)),
            self._pixelate(),
        ]
        steps = {
            "flip": v2.RandomHorizontalFlip(),
            "vertical-flip": v2.RandomVerticalFlip(0.25),
            "crop": v2.Compose([v2.RandomIoUCrop(0.3, 1, shape / 2, shape * 2, trials=12), v2.Resize(self._size)]),
            "affine": v2.RandomAffine(10, (0.1, 0.1), (0.5, 1.5), 2, v2.InterpolationMode.BILINEAR),
            "scale-shift": v2.RandomAffine(0, (0.1, 0.1), (0.5, 1.5), None, v2.InterpolationMode.BILINEAR),
            "photometric": v2.RandomPhotometricDistort(brightness=(0.6, 1.4)),
            "corruptions": v2.RandomApply([v2.RandomChoice(corruptions)]),
        }
        self._steps = {name: step for name, step in steps.items() if name in chosen}

    def __call__(self, draw: Callable[[], Example]) -> Example:
        """`draw` gives a random example each time it is called."""
        example = self._tile([draw() for _ in range(4)]) if self._mosaic else draw()
        for name, step in self._steps.items():
            if name == "crop" and not len(example.boxes):
                continue
            # Boxes are not clamped, so that it shows how much of each has left the image.
            boxes = tv_tensors.BoundingBoxes(example.boxes, format="XYXY", canvas_size=self._size, clamping_mode=None)
            image, boxes = step(example.image, boxes)
            example = self._visible(Example(image, boxes.as_subclass(Tensor), example.classes))
        return example

    def _tile(self, examples: list[Example]) -> Example:
        """A mosaic: a window at a random place on four images that meet at a corner."""
        height, width = self._size
        top, left = int(torch.randint(height + 1, ())), int(torch.randint(width + 1, ()))
        rows = [torch.cat([example.image for example in pair], 2) for pair in (examples[:2], examples[2:])]
        shifts = [torch.tensor([n % 2 * width - left, n // 2 * height - top] * 2) for n in range(4)]
        boxes = torch.cat([example.boxes + shift for example, shift in zip(examples, shifts, strict=True)])
        image = torch.cat(rows, 1)[:, top : top + height, left : left + width]
        return self._visible(Example(image, boxes, torch.cat([example.classes for example in examples])))

    def _visible(self, example: Example) -> Example:
        cut = example.boxes.clamp(min=0).minimum(torch.tensor(self._size[::-1] * 2))
        sides, whole = cut[:, 2:] - cut[:, :2], example.boxes[:, 2:] - example.boxes[:, :2]
        kept = (sides >= 1).all(1) & (sides.prod(1) >= MIN_VISIBLE * whole.prod(1))
        return Example(example.image, cut[kept], example.classes[kept])

    def _pixelate(self) -> v2.Transform:
        coarse = [side // 3 for side in self._size]
        return v2.Compose([v2.Resize(coarse), v2.Resize(self._size, v2.InterpolationMode.NEAREST)])
