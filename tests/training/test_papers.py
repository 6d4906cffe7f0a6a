import numpy as np
import onnxruntime
import pytest
import torch

import burstwatch
from burstwatch import BurstwatchError
from burstwatch.datasets.labels import read_pixels
from burstwatch.datasets.storage import read_dataset
from burstwatch.detection.loading import load_detector
from burstwatch.evaluation.report import Evaluation
from burstwatch.models.shared.base import Truth
from burstwatch.training.explain import Explainer
from burstwatch.training.loop import train
from burstwatch.training.plan import Hardware, Plan
from burstwatch.training.recipes import load_network, make_recipe
from burstwatch.training.sizes import measure
from burstwatch.training.study import SHIPPED, Study

STEPS = {"yolov5": 300, "tood": 150, "detr4sbrs": 150}


@pytest.fixture(scope="module", params=STEPS)
def model(request, pictures, tmp_path_factory):
    settings = {"preset": "small", "augment": "", "holdout": 0}
    plan = Plan(request.param, (str(pictures),), STEPS[request.param], settings=settings)
    return train(plan, tmp_path_factory.mktemp("run"), Hardware("cpu", workers=0))


def test_small_variant_overfits_a_few_pictures(model, pictures):
    assert Evaluation(load_detector((model,))).run(read_dataset(pictures, "train"))["map50"] > 0.95


def test_onnx_agrees_with_pytorch(model):
    image = torch.rand(1, 3, 64, 96, generator=torch.Generator().manual_seed(0))
    expected = load_network(model)[1](image)
    actual = onnxruntime.InferenceSession(model).run(None, {"image": image.numpy()})
    for got, wanted in zip(actual, expected, strict=True):
        np.testing.assert_allclose(got[:, :10], wanted[:, :10].detach(), rtol=1e-3, atol=1e-2)


def test_runs_on_fits_files(model, hour_files):
    bursts = burstwatch.detect(hour_files, model=model, min_score=0.001)
    assert bursts
    assert all(25 <= burst.freq_low_mhz < burst.freq_high_mhz <= 170 and burst.files for burst in bursts)


def test_grad_cam_covers_the_input(model, pictures, hour_files):
    explainer = Explainer(model)
    heat = explainer.heat_of_picture(read_pixels(read_dataset(pictures, "train")[0].path))
    assert heat.shape == (64, 96)
    assert 0 <= heat.min() < heat.max() <= 1
    assert explainer.draw(hour_files[0]).axes[1].get_ylabel() == "Frequency [MHz]"


@pytest.mark.parametrize(("name", "published"), [("tood", 17.6e6), ("detr4sbrs", 57e6), ("yolov5", 7.03e6)])
def test_parameters_are_the_papers(name, published):
    assert measure(name, {"width": 128, "height": 128})["parameters"] == pytest.approx(published, rel=0.05)


@pytest.mark.parametrize("name", [path.stem for path in sorted(SHIPPED.glob("*.toml"))])
def test_every_variant_of_a_shipped_study_has_a_gradient(name):
    study, images = Study.load(name), torch.rand(2, 3, 128, 128)
    truths = [
        Truth(torch.tensor([[10.0, 10, 14, 60]]), torch.tensor([1])),
        Truth(torch.zeros(0, 4), torch.zeros(0).long()),
    ]
    for settings in study.expand({"preset": "small"}).values():
        network = make_recipe(study.model, settings).network(fresh=False)
        sum(network.losses(images, truths, 0.5).values()).backward()
        assert all(parameter.grad.isfinite().all() for parameter in network.parameters())


@pytest.mark.parametrize(
    "augment", ["mosaic", "flip", "vertical-flip", "crop", "scale-shift", "affine", "photometric,corruptions"]
)
def test_boxes_follow_the_picture_through_augmentation(pictures, augment):
    recipe = make_recipe("tood", {"preset": "small", "augment": augment})
    recipe.load(read_dataset(pictures, "train"))
    samples = [recipe.sample(np.random.default_rng(seed)) for seed in range(20)]
    contrasts = [
        image[:, int(y0) : int(y1) + 1, int(x0) : int(x1) + 1].float().mean() / image.max()
        for image, labels, _ in samples
        for x0, y0, x1, y1, _ in labels[labels[:, 4] == 1]
    ]
    assert np.quantile(contrasts, 0.1) > 0.4
    assert len({sample.image.numpy().tobytes() for sample in samples}) > 4
    assert torch.equal(recipe.sample(np.random.default_rng(0)).image, samples[0].image)


@pytest.mark.parametrize(
    ("settings", "message"),
    [({"level": 5}, "no setting 'level'"), ({"width": 100}, "width"), ({"preset": "x"}, "small")],
)
def test_wrong_setting_is_named(settings, message):
    with pytest.raises(BurstwatchError, match=message):
        make_recipe("tood", settings)


def test_detr_from_random_weights_trains_its_whole_backbone():
    settings = {"preset": "small", "frozen_norm": True}
    network = make_recipe("detr4sbrs", settings).network(fresh=True)
    assert any(isinstance(layer, torch.nn.BatchNorm2d) for layer in network.backbone.modules())
