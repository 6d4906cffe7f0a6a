"""A model's PyTorch weights, kept beside its ONNX file for work that needs gradients."""

from pathlib import Path

from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import nn

from burstwatch.core.errors import FileError
from burstwatch.detection.runtime import Model
from burstwatch.io.atomic import atomic_path
from burstwatch.training.recipes import make_recipe
from burstwatch.training.recipes.base import Recipe


def save_weights(network: nn.Module, model: Path) -> None:
    tensors = {name: tensor.cpu().contiguous() for name, tensor in network.state_dict().items()}
    with atomic_path(model.with_suffix(".safetensors")) as scratch:
        scratch.write_bytes(save(tensors))


def load_network(model: Path) -> tuple[Recipe, nn.Module]:
    """The network behind an ONNX file, ready for inference."""
    weights = model.with_suffix(".safetensors")
    if not (model.is_file() and weights.is_file()):
        raise FileError(model, f"gradients need a single ONNX model with {weights.name} beside it")
    card = Model(model.read_bytes(), model).card
    settings = card.training.get("settings")
    recipe = make_recipe(card.name, settings if isinstance(settings, dict) else {})
    network = recipe.network(fresh=False)
    try:
        network.load_state_dict(load_file(weights))
    except (SafetensorError, RuntimeError) as error:
        raise FileError(weights, f"not the weights of {model.name}") from error
    return recipe, network.eval()
