import numpy as np
import onnxruntime
import torch
from builders import run

from burstwatch.detection.loading import SCOUT
from burstwatch.training.weights import load_network


def test_scouts_two_files_hold_the_same_weights():
    recipe, network = load_network(SCOUT)
    inputs = {"image": torch.randn(1, 1, 96, 256), "bands": torch.ones(1, 2, 96, 1)}
    scores = onnxruntime.InferenceSession(SCOUT).run(["scores"], {name: x.numpy() for name, x in inputs.items()})[0]
    np.testing.assert_allclose(scores, recipe.deployable(network).module(**inputs)[1].detach(), atol=1e-4)


def test_explain_works_with_the_default_model(hour_files, tmp_path):
    assert run("explain", hour_files[1], "--type", "ii", cwd=tmp_path).returncode == 0
    assert (tmp_path / "grad-cam.png").read_bytes().startswith(b"\x89PNG")
