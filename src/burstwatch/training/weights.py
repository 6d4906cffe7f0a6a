"""A model's PyTorch weights, kept beside its ONNX file for work that needs gradients."""

from pathlib import Path

from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import nn

from burstwatch.core.errors import FileError
from burstwatch.detection.card import Card
from burstwatch.detection.runtime import Model
from burstwatch.io.atomic import atomic_path


def save_weights(network: nn.Module, model: Path) -> None:
    tensors = {name: tensor.cpu().contiguous() for name, tensor in network.state_dict().items()}
    with atomic_path(model.with_suffix(".safetensors")) as scratch:
        scratch.write_bytes(save(tensors))


def card_of(model: Path) -> Card:
    if not (model.is_file() and model.with_suffix(".safetensors").is_file()):
        raise FileError(model, f"gradients need a single ONNX model with {model.stem}.safetensors beside it")
    return Model(model.read_bytes(), model).card


def load_weights(network: nn.Module, model: Path) -> None:
    try:
        network.load_state_dict(load_file(weights := model.with_suffix(".safetensors")))
    except (SafetensorError, RuntimeError) as error:
        raise FileError(weights, f"not the weights of {model.name}") from error
