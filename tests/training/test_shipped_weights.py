import numpy as np
import onnxruntime
import torch
from builders import run

from burstwatch.datasets.render import render
from burstwatch.datasets.storage import read_dataset
from burstwatch.detection.background import estimate_background
from burstwatch.detection.loading import SCOUT
from burstwatch.detection.strip import to_strips
from burstwatch.detection.views.picture import PictureView
from burstwatch.detection.views.scout import make_view
from burstwatch.training.explain import Explainer
from burstwatch.training.recipes import load_network


def test_the_quantised_scout_scores_as_its_floating_point_weights_do(hour):
    recipe, network = load_network(SCOUT)
    (strip,) = to_strips(hour.spectrogram)
    view = make_view(strip.db, strip.frequencies, estimate_background(strip.db))
    inputs = {"image": view.image[None], "bands": view.bands[None]}
    (scores,) = onnxruntime.InferenceSession(SCOUT).run(["scores"], inputs)
    exact = recipe.deployable(network).module(*map(torch.from_numpy, inputs.values()))[1].detach().numpy()
    assert np.abs(scores - exact)[exact > 0.3].mean() < 0.03


def test_grad_cam_points_at_the_burst_of_the_type_asked_for(hour_set):
    ((pixels, labels, _),) = render(read_dataset(hour_set, "train")[1], PictureView(width=896, height=96))
    assert [label.type for label in labels] == ["V", "II"]
    for kind, x0, _, x1, _, _ in labels:
        assert x0 - 20 < Explainer(SCOUT, kind).heat_of_picture(pixels).sum(axis=0).argmax() < x1 + 20


def test_explain_works_with_the_default_model(hour_files, tmp_path):
    assert run("explain", hour_files[1], "--type", "ii", cwd=tmp_path).returncode == 0
    assert (tmp_path / "grad-cam.png").read_bytes().startswith(b"\x89PNG")
