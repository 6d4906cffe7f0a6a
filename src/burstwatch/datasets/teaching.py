"""Model-labelled boxes for pictures that people gave a class and no box."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from burstwatch.core.boxes import BURST_TYPES, FAMILY, Detections
from burstwatch.datasets.labels import SPELLINGS, Entry, Label, read_pixels
from burstwatch.detection.detector import Detector
from burstwatch.detection.stitching import stitch
from burstwatch.detection.views.picture import PICTURE_S

# A box is sure from the first score if it is of the picture's class, and from the second if not. The rest are doubtful.
SURE_IN_CLASS, SURE_OTHERWISE, DOUBTFUL = 0.45, 0.85, 0.25


def taught(teacher: Detector, pictures: Iterable[tuple[Entry, str]]) -> Iterator[Entry]:
    """Leaves out a picture in which the teacher cannot find what people saw. `burst` is a class that fits any type."""
    for entry, name in pictures:
        family = FAMILY.get(SPELLINGS.get(name, ""))
        pixels, labels = read_pixels(entry.path), []
        # Stitching works in seconds and log MHz; a picture spans about a factor of four.
        scale = np.array([PICTURE_S / pixels.shape[1], np.log(4) / len(pixels)] * 2)
        found = teacher.find_in_picture(pixels, DOUBTFUL)
        found = Detections.of_boxes(stitch(found._replace(corners=found.corners * scale).to_boxes(), SURE_IN_CLASS))
        for (x0, y0, x1, y1), score, index in zip((found.corners / scale).tolist(), *found[1:], strict=True):
            kind = BURST_TYPES[index]
            sure = bool(score >= (SURE_IN_CLASS if FAMILY[kind] == family else SURE_OTHERWISE))
            labels += [Label(kind, x0, y0, x1, y1, sure)] * (x1 > x0 and y1 > y0)
        if any(label.sure and family in (None, FAMILY[label.type]) for label in labels):
            yield replace(entry, labels=tuple(labels))
