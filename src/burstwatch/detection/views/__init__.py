"""How a window or a picture becomes a model's input, and back. Training and detection share this code."""
