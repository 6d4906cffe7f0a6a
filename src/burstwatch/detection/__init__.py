"""From a spectrogram to boxes in UTC and MHz, on ONNX Runtime."""
