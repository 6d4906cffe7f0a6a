import numpy as np
import onnxruntime
import torch
from builders import run

from burstwatch.datasets.render import render
from burstwatch.datasets.storage import read_dataset
from burstwatch.detection.loading import SCOUT
from burstwatch.detection.views.picture import PictureView
from burstwatch.training.explain import Explainer
from burstwatch.training.recipes import load_network


def test_scouts_two_files_hold_the_same_weights():
    recipe, network = load_network(SCOUT)
    inputs = {"image": torch.randn(1, 1, 96, 256), "bands": torch.ones(1, 2, 96, 1)}
    scores = onnxruntime.InferenceSession(SCOUT).run(["scores"], {name: x.numpy() for name, x in inputs.items()})[0]
    np.testing.assert_allclose(scores, recipe.deployable(network).module(**inputs)[1].detach(), atol=1e-4)


def test_grad_cam_points_at_the_burst_of_the_type_asked_for(hour_set):
    ((pixels, labels, _),) = render(read_dataset(hour_set, "train")[1], PictureView(width=896, height=96))
    assert [label.type for label in labels] == ["V", "II"]
    for kind, x0, _, x1, _, _ in labels:
        assert x0 - 20 < Explainer(SCOUT, kind).heat_of_picture(pixels).sum(axis=0).argmax() < x1 + 20


def test_explain_works_with_the_default_model(hour_files, tmp_path):
    assert run("explain", hour_files[1], "--type", "ii", cwd=tmp_path).returncode == 0
    assert (tmp_path / "grad-cam.png").read_bytes().startswith(b"\x89PNG")
