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
from burstwatch.training.recipe import Recipe


def export_onnx(recipe: Recipe, network: nn.Module, card: Card, path: Path) -> None:
    module, inputs, shapes = recipe.deployable(copy.deepcopy(network).cpu().to(memory_format=torch.contiguous_format))
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):  # the exporter warns of its own internals
        program = torch.onnx.export(
            module.eval(),
            tuple(inputs.values()),
            input_names=list(inputs),
            output_names=["boxes", "scores", "labels"],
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
    onnx.helper.set_model_props(model, {METADATA_KEY: card.model_dump_json()})
    with atomic_path(path) as scratch:
        onnx.save(model, scratch)
