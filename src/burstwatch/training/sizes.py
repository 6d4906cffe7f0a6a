"""How large each architecture is."""

from collections.abc import Mapping
from typing import Any

from torch import nn
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.utils.flop_counter import FlopCounterMode

from burstwatch.training.recipes import make_recipe


def measure(model: str, settings: Mapping[str, Any]) -> dict[str, Any]:
    """Parameters at inference and in training, and multiply-accumulates of convolutions and matrix products."""
    recipe = make_recipe(model, settings)
    network = recipe.network(fresh=False).eval()
    module, inputs, *_ = recipe.deployable(network)
    with FlopCounterMode(display=False) as counter, sdpa_kernel(SDPBackend.MATH):  # fused kernels are not counted
        module(*(tensor.requires_grad_() for tensor in inputs.values()))
    training_only = sum(map(_parameters, getattr(network, "training_only", list)()))
    return {
        "name": model,
        "parameters": _parameters(network) - training_only,
        "macs": counter.get_total_flops() // 2,
        "training_parameters": _parameters(network),
        "input": list(inputs["image"].shape[2:]),
    }


def _parameters(module: nn.Module) -> int:
    return sum(parameter.numel() for parameter in module.parameters())
