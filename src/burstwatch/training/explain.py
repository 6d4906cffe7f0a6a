"""Grad-CAM (Selvaraju et al. 2017): which parts of its input drive a model's detections."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from matplotlib.figure import Figure
from torch import Tensor, nn
from torch.nn import functional

from burstwatch.core.errors import BurstwatchError, FileError
from burstwatch.datasets.formats.yolo import PICTURES
from burstwatch.datasets.labels import read_pixels
from burstwatch.detection.background import estimate_background
from burstwatch.detection.detector import is_searchable
from burstwatch.detection.strip import Strip, to_strips
from burstwatch.detection.views.picture import LONGEST_TILE_S, PICTURE_S, PictureView, as_input
from burstwatch.detection.views.scout import make_view, view_of_picture
from burstwatch.io.callisto import read_file
from burstwatch.plots.heat import draw_heat_on_picture, draw_heat_on_strip
from burstwatch.training.recipes import load_network

# Candidates that score at least this share of the best one are explained.
SHARE_OF_BEST = 0.5


class Explainer:
    """Of an ONNX model with its weights beside it, for all its detections or for one type."""

    def __init__(self, model: Path, kind: str | None = None) -> None:
        recipe, network = load_network(model)
        self._module, self._view = recipe.deployable(network).module, recipe.card.view
        self._layers: list[nn.Module] = network.feature_layers()  # type: ignore[operator]
        types: tuple[str, ...] = recipe.card.types
        if kind and kind not in types:
            raise BurstwatchError(f"this model finds {', '.join(types)}, not {kind}")
        self._label = types.index(kind) if kind else None

    def draw(self, path: Path) -> Figure:
        """For a picture, or the first quarter of an hour of a FITS file."""
        if path.suffix.lower() in PICTURES:
            pixels = read_pixels(path)
            return draw_heat_on_picture(pixels, self.heat_of_picture(pixels), path.name)
        strip = to_strips(read_file(path))[0]
        strip = strip.between(strip.start, strip.start + LONGEST_TILE_S)
        if not is_searchable(strip, estimate_background(strip.db)):
            raise FileError(path, "too short, or too few channels, to search")
        return draw_heat_on_strip(strip, *self._heat_of_strip(strip))

    def heat_of_picture(self, pixels: np.ndarray) -> np.ndarray:
        if isinstance(self._view, PictureView):
            return self._grad_cam(as_input(self._view.fit(pixels)))
        view = view_of_picture(pixels)
        return self._grad_cam(view.image, view.bands)[:, :PICTURE_S]

    def _heat_of_strip(self, strip: Strip) -> tuple[np.ndarray, np.ndarray]:
        """With the MHz of each row."""
        seconds = strip.end - strip.start
        if isinstance(self._view, PictureView):
            pixels, start, end, axis = self._view.render(strip)
            heat = self._grad_cam(as_input(pixels))
            frequencies = np.interp(np.linspace(0, len(axis) - 1, len(heat)), np.arange(len(axis)), axis)
            return heat[:, : round(heat.shape[1] * seconds / (end - start))], frequencies
        view = make_view(strip.db, strip.frequencies, estimate_background(strip.db))
        return self._grad_cam(view.image, view.bands)[:, :seconds], 100 * np.exp(view.bands[0, :, 0])

    def _grad_cam(self, *inputs: np.ndarray) -> np.ndarray:
        """At the input's size, from 0 to 1: each layer's maps, weighted by their mean gradients, and summed."""
        maps: list[Tensor] = []

        def keep(_layer: nn.Module, _inputs: Any, output: Tensor) -> None:
            maps.append(output)

        hooks = [layer.register_forward_hook(keep) for layer in self._layers]
        try:
            _, scores, labels, *_ = self._module(*(torch.tensor(array[None], requires_grad=True) for array in inputs))
        finally:
            for hook in hooks:
                hook.remove()
        scores = scores if self._label is None else scores * (labels == self._label)
        gradients = torch.autograd.grad(scores[scores >= SHARE_OF_BEST * scores.max()].sum(), maps)
        levels = [
            (gradient.mean((2, 3), True) * x).sum(1, True).relu() for gradient, x in zip(gradients, maps, strict=True)
        ]
        heat = torch.stack([functional.interpolate(x, inputs[0].shape[1:], mode="bilinear") for x in levels]).sum(0)
        return (heat / heat.max().clamp(min=1e-12))[0, 0].detach().numpy()
