import re
import runpy
import shlex
import shutil
import tomllib
from pathlib import Path

import pytest
from builders import run
from matplotlib import pyplot
from typer.main import get_command

from burstwatch.cli.app import app
from burstwatch.detection.loading import SCOUT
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


@pytest.mark.parametrize("page", ["catalog.md", "shock.md"])
def test_console_examples(page, hour_files, tmp_path):
    shutil.copytree(hour_files[0].parent, tmp_path / "demo")
    for line in example(page, "console").splitlines():
        assert run(*shlex.split(line)[1:], cwd=tmp_path).returncode == 0


def test_every_command_and_option_in_the_docs_exists():
    pages = "\n".join(page.read_text() for page in [*DOCS.glob("*.md"), DOCS.parent / "README.md"])
    for line in re.findall(
        r"^burstwatch ([a-z].*)", "\n".join(re.findall(r"```.*?```", pages, re.DOTALL)), re.MULTILINE
    ):
        command, words = get_command(app), line.split("#")[0].split()
        while hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        assert {word for word in words if word.startswith("--")} <= {name for p in command.params for name in p.opts}


def test_links_lead_somewhere():
    for page in [*DOCS.glob("*.md"), *DOCS.parent.glob("*.md"), SCOUT.with_name("MODEL_CARD.md")]:
        for target, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            path = page.parent / (target or page.name)
            assert path.exists()
            assert not heading or re.search(rf"^#+ {heading.replace('-', '.')}$", path.read_text(), re.MULTILINE | re.I)


def test_study_example():
    assert len(Study.model_validate(tomllib.loads(example("evaluation.md", "toml"))).expand({})) == 4
