import re
import runpy
import shutil
import tomllib
from pathlib import Path

from matplotlib import pyplot

from burstwatch.training.study import Study

DOCS = Path(__file__).parents[1] / "docs"


def example(page, language):
    return re.search(rf"```{language}\n(.*?)```", (DOCS / page).read_text(), re.DOTALL)[1]


def test_python_example(hour_files, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(hour_files[0].parent, "demo")
    Path("example.py").write_text(example("detect.md", "python"))
    assert len(runpy.run_path("example.py")["frame"]) == 5
    assert Path("bursts.pdf").exists()
    pyplot.close("all")


def test_study_example():
    assert len(Study.model_validate(tomllib.loads(example("evaluation.md", "toml"))).expand({})) == 4
