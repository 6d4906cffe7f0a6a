import os
from dataclasses import replace
from datetime import timedelta

import numpy as np
import onnxruntime
import pytest
import torch
from builders import run

from burstwatch import FileError
from burstwatch.models.scout.decode import DecodedScout
from burstwatch.models.scout.network import Scout
from burstwatch.training import loop
from burstwatch.training.checkpoint import read_checkpoint
from burstwatch.training.plan import Hardware, Plan
from burstwatch.training.recipes import make_recipe

CPU = Hardware("cpu", workers=0)
PLAN = Plan("scout", (), steps=6, seed=3, settings={"int8": False})


def weights(folder):
    state = torch.load(folder / "checkpoint.ckpt", weights_only=True)["state_dict"]
    return {name.removeprefix("network."): value for name, value in state.items() if name.startswith("network.")}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    loop.train(PLAN, folder := tmp_path_factory.mktemp("run"), CPU)
    return folder


def test_interrupted_run_resumes_to_the_same_weights(finished, tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "CHECKPOINT_EVERY", timedelta(microseconds=1))

    def power_cut(status):
        if status.step == 4:
            raise ConnectionAbortedError

    with pytest.raises(ConnectionAbortedError):
        loop.train(PLAN, tmp_path, CPU, report=power_cut)
    steps = []
    loop.train(PLAN, tmp_path, CPU, report=lambda status: steps.append(status.step))
    assert steps == [4, 5, 6]
    torch.testing.assert_close(weights(tmp_path), weights(finished), rtol=0, atol=0)


def test_finished_run_trains_no_further(finished):
    before = weights(finished)
    loop.train(PLAN, finished, CPU, report=lambda _: pytest.fail("trained again"))
    torch.testing.assert_close(weights(finished), before, rtol=0, atol=0)


@pytest.mark.filterwarnings("ignore:This DataLoader will create")  # on one core
def test_workers_do_not_change_the_batches():
    recipe = make_recipe("scout", {})
    recipe.load([])
    batches = loop.Batches(recipe, seed=1, first_step=5)
    alone, shared = (torch.utils.data.DataLoader(batches, batch_size=None, num_workers=count) for count in (0, 2))
    for _, a, b in zip(range(3), alone, shared, strict=False):
        assert torch.equal(a.image, b.image)


@pytest.mark.parametrize("width", [32, 928, 2304])
def test_onnx_agrees_with_pytorch_at_any_width(finished, width):
    network = Scout()
    network.load_state_dict(weights(finished))
    image, bands = torch.randn(1, 1, 96, width), torch.randn(1, 2, 96, 1)
    expected = DecodedScout(network).eval()(image, bands)
    actual = onnxruntime.InferenceSession(finished / "scout.onnx").run(
        None, {"image": image.numpy(), "bands": bands.numpy()}
    )
    for got, wanted in zip(actual[:2], expected, strict=False):
        np.testing.assert_allclose(got, wanted.detach(), rtol=1e-3, atol=1e-3)
    assert (actual[2] == expected[2].numpy()).mean() > 0.999


def test_another_runs_folder_is_refused(finished):
    with pytest.raises(FileError, match="seed 3"):
        loop.train(replace(PLAN, seed=4), finished, CPU)


def test_a_run_on_other_labels_is_refused(tmp_path):
    run("simulate", "-o", "data", "--burst", "II", cwd=tmp_path)
    loop.train(plan := replace(PLAN, datasets=(str(tmp_path / "data"),), steps=1), tmp_path / "run", CPU)
    boxes = tmp_path / "data" / "boxes.csv"
    boxes.write_text(boxes.read_text().replace(",II,", ",IV,"))
    with pytest.raises(FileError, match="labels have changed"):
        loop.train(plan, tmp_path / "run", CPU)


def test_ctrl_c_keeps_the_steps_that_were_done(tmp_path):
    def ctrl_c(status):
        if status.step == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        loop.train(PLAN, tmp_path, CPU, report=ctrl_c)
    assert read_checkpoint(tmp_path / "checkpoint.ckpt").step == 2


def test_checkpoint_cannot_run_code(tmp_path):
    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "sprung"),)

    torch.save(Trap(), tmp_path / "checkpoint.ckpt")
    with pytest.raises(FileError, match="not a burstwatch checkpoint"):
        loop.train(PLAN, tmp_path, CPU)
    assert not (tmp_path / "sprung").exists()


def test_command_keeps_its_time_budget_and_gives_a_usable_model(tmp_path):
    run("simulate", "-o", "data", "--burst", "II", cwd=tmp_path)
    result = run("train", "data", "-o", "run", "--minutes", 0.02, cwd=tmp_path)
    assert (result.returncode, result.stdout.strip()) == (0, "run/scout.onnx")
    assert 1 <= read_checkpoint(tmp_path / "run" / "checkpoint.ckpt").step < 1000
    assert run("detect", "data", "--model", "run/scout.onnx", cwd=tmp_path).returncode == 0


def test_two_processes_train_on_different_batches_and_write_one_model(pictures, tmp_path):
    options = "--model", "yolov5", "--set", "preset=small", "--set", "holdout=0", "--steps", 4, "--workers", 0
    result = run("train", pictures, "-o", tmp_path / "two", *options, "--device", "cpu", "--devices", 2)
    assert (result.returncode, result.stdout.count("yolov5.onnx")) == (0, 1)
    together = read_checkpoint(tmp_path / "two" / "checkpoint.ckpt")
    loop.train(together.plan, tmp_path / "one", CPU)
    name = "heads.0.weight"
    assert together.step == 4
    assert not torch.allclose(weights(tmp_path / "one")[name], weights(tmp_path / "two")[name], atol=1e-3)
