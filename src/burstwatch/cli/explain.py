from pathlib import Path
from typing import Annotated

import typer

from burstwatch.cli.training_options import train_extra


def explain(
    path: Annotated[Path, typer.Argument(help="A FITS file or a picture.")],
    run: Annotated[Path, typer.Option(help="The folder of a training run. Gradients need its checkpoint.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="A .png, .pdf or .svg file.")] = Path("grad-cam.png"),
    kind: Annotated[str | None, typer.Option("--type", help="Explain this burst type only.")] = None,
) -> None:
    """Show with Grad-CAM which parts of a spectrogram drive a model's detections."""
    with train_extra():
        from burstwatch.training.explain import Explainer
    from burstwatch.plots.saving import save_figure

    save_figure(Explainer(run, kind and kind.upper().replace("S", "s")).draw(path), output)
    print(output)
