"""Writes a trained network as one ONNX file that carries its card."""

import copy
import logging
import warnings
from pathlib import Path

import onnx
import torch
from torch import nn

from burstwatch.detection.card import METADATA_KEY, Card
from burstwatch.io.atomic import atomic_path
from burstwatch.training.recipes.base import Recipe


def to_onnx(recipe: Recipe, network: nn.Module) -> onnx.ModelProto:
    plain = copy.deepcopy(network).cpu().to(memory_format=torch.contiguous_format).requires_grad_(False)
    module, inputs, outputs, shapes = recipe.deployable(plain)
    for name in "torch.onnx", "onnxscript", "onnx_ir":
        logging.getLogger(name).setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):  # the exporter warns of its own internals
        program = torch.onnx.export(
            module.eval(),
            tuple(inputs.values()),
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_shapes=shapes,
            opset_version=18,
            verbose=False,
        )
    assert program is not None
    model = program.model_proto
    # The exporter records stack traces, with the paths of the machine that trained the model.
    graph = model.graph
    for part in (graph, *graph.node, *graph.input, *graph.output, *graph.value_info, *graph.initializer):
        part.ClearField("metadata_props")
    return model


def write_model(model: onnx.ModelProto, card: Card, path: Path) -> None:
    onnx.helper.set_model_props(model, {METADATA_KEY: card.model_dump_json()})
    with atomic_path(path) as scratch:
        onnx.save(model, scratch)
