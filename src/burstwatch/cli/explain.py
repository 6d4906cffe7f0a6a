from pathlib import Path
from typing import Annotated

import typer

from burstwatch.core.errors import extra
from burstwatch.detection.loading import model_paths


def explain(
    path: Annotated[Path, typer.Argument(help="A FITS file or a picture.")],
    model: Annotated[str, typer.Option(help="scout, or an ONNX file with its .safetensors beside it.")] = "scout",
    output: Annotated[Path, typer.Option("--output", "-o", help="A .png, .pdf or .svg file.")] = Path("grad-cam.png"),
    kind: Annotated[str | None, typer.Option("--type", help="Explain this burst type only.")] = None,
) -> None:
    """Show with Grad-CAM which parts of a spectrogram drive a model's detections."""
    with extra("train"):
        from burstwatch.training.explain import Explainer
    from burstwatch.plots.saving import save_figure

    save_figure(Explainer(model_paths([model])[0], kind and kind.upper().replace("S", "s")).draw(path), output)
    print(output)
