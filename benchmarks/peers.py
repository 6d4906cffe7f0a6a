"""The two usual ways to run a network over CALLISTO files. Their weights are untrained, which costs the same time."""

import warnings
from functools import cache
from pathlib import Path

import cv2
import numpy as np
import onnxruntime
from astropy.io import fits

# Height and width of each peer's input.
PEERS = {"YOLO11n": (640, 640), "ResNet-34": (128, 512)}


def export_peers(folder: Path) -> None:
    import torch
    from torchvision.models import resnet34
    from ultralytics.nn.tasks import DetectionModel

    yolo = DetectionModel("yolo11n.yaml", nc=5, verbose=False).eval().fuse(verbose=False)
    yolo.model[-1].export, yolo.model[-1].format = True, "onnx"
    for name, network in ("YOLO11n", yolo), ("ResNet-34", resnet34(num_classes=2).eval()):
        example = torch.zeros(1, 3, *PEERS[name])
        with warnings.catch_warnings(action="ignore"):
            torch.onnx.export(network, (example,), folder / f"{name}.onnx", input_names=["image"], verbose=False)


@cache
def _session(model: Path) -> onnxruntime.InferenceSession:
    cv2.setNumThreads(1)
    warnings.simplefilter("ignore")
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])


def run_peer(model: Path, path: Path) -> tuple[str, float]:
    """Read, subtract each channel's median, standardise, resize, infer. Box decoding is left out, in their favour."""
    session = _session(model)
    with fits.open(path) as file:
        values = file[0].data.astype(np.float32)
    values -= np.median(values, axis=1, keepdims=True)
    values /= values.std() + 1e-6
    image = cv2.resize(values, PEERS[model.stem][::-1])
    return path.name, float(session.run(None, {"image": np.repeat(image[None, None], 3, axis=1)})[0].max())
