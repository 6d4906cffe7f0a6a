import json

import onnx
import pytest

from burstwatch import FileError
from burstwatch.detection.loading import SCOUT, load_detector


def test_shipped_model_is_small_and_holds_no_paths():
    assert SCOUT.stat().st_size < 10e6
    assert b"site-packages" not in SCOUT.read_bytes()
    assert load_detector().types == ("II", "III", "IIIs", "V", "IV", "I")


@pytest.mark.parametrize(
    ("change", "cause"), [(None, "no card"), ({"format_version": 99}, "newer burstwatch"), ({"types": ["X"]}, "types")]
)
def test_model_with_a_wrong_card_is_refused(tmp_path, change, cause):
    model = onnx.load(SCOUT)
    card = json.loads(model.metadata_props[0].value)
    onnx.helper.set_model_props(model, {"burstwatch": json.dumps(card | change)} if change else {})
    onnx.save(model, tmp_path / "model.onnx")
    with pytest.raises(FileError, match=cause):
        load_detector((tmp_path / "model.onnx",))


def test_other_file_is_refused(tmp_path):
    (tmp_path / "model.onnx").write_text("text")
    with pytest.raises(FileError, match="not an ONNX model"):
        load_detector((tmp_path / "model.onnx",))
