"""The training loop and ONNX export. Needs the `train` extra."""
