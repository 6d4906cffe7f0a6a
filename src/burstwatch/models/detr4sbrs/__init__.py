"""DETR4SBRs (Wang et al. 2025): Deformable DETR with scale-sensitive attention and Co-DETR's hybrid training.

Inside this package, the transformer's boxes are centre x, centre y, width and height as shares of the picture.
"""
