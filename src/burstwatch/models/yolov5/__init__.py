"""YOLOv5 (layout v6), the member model of Tassan-Din et al. 2026's ensemble. Written from its description."""
