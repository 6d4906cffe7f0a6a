"""The names that tools give to splits."""

import re

SPLITS = "train", "val", "test"
# The key of a dataset that has no splits, and so stands for whichever is asked for.
UNSPLIT = ""
SPELLING = r"(train|val|test)(?:ing|id|idation)?\d*"


def split_called(name: str) -> str:
    """Of a name such as `valid` or `train2017`; UNSPLIT for any other."""
    found = re.fullmatch(SPELLING, name.lower())
    return found[1] if found else UNSPLIT


def split_mentioned(name: str) -> str:
    """Of a name such as `instances_val2017`."""
    return next(filter(None, map(split_called, re.split(r"[\W_]", name))), UNSPLIT)
