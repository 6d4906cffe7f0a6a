"""MobileViTv2-TOOD: the task-aligned one-stage detector of Wang et al. 2025, after Feng et al. 2021."""
