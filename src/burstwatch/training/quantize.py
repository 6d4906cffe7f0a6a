"""Turns a network's convolutions to 8-bit integers, which CPUs run more than twice as fast."""

import logging
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import onnx
from onnxruntime.quantization import CalibrationDataReader, QuantType, quantize_static

TRUNK_OPERATORS = "Conv", "Relu", "Add", "Resize"


class _Examples(CalibrationDataReader):  # type: ignore[misc]
    def __init__(self, examples: Iterable[dict[str, np.ndarray]]) -> None:
        self._examples = iter(examples)

    def get_next(self) -> dict[str, np.ndarray] | None:
        return next(self._examples, None)


def quantize(model: onnx.ModelProto, examples: Iterable[dict[str, np.ndarray]]) -> onnx.ModelProto:
    """`examples` are inputs that set each layer's range.

    The first convolution stays as it is, since faint bursts lie in the input's low bits; so does the last, which
    places the edges. Weights get seven bits, because CPUs without VNNI overflow with eight.
    """
    nodes = list(model.graph.node)
    convolutions = [index for index, node in enumerate(nodes) if node.op_type == "Conv"]
    trunk = [node.name for node in nodes[convolutions[1] : convolutions[-1]] if node.op_type in TRUNK_OPERATORS]
    logging.disable(logging.WARNING)  # advice on steps that the exporter has taken already
    try:
        with TemporaryDirectory() as folder:
            onnx.save(model, source := Path(folder, "float.onnx"))
            quantize_static(
                source,
                target := Path(folder, "int8.onnx"),
                _Examples(examples),
                per_channel=True,
                reduce_range=True,
                activation_type=QuantType.QUInt8,
                nodes_to_quantize=trunk,
            )
            return onnx.load(target)
    finally:
        logging.disable(logging.NOTSET)
