import json
from typing import Annotated

import typer

from burstwatch.cli import training_options as shared
from burstwatch.cli.console import print_table
from burstwatch.cli.options import AsJson
from burstwatch.core.errors import extra


def models(
    names: Annotated[list[str] | None, typer.Argument(help="Architectures.", show_default="all")] = None,
    changes: shared.Changes = None,
    settings: Annotated[bool, typer.Option("--settings", help="List their settings and presets instead.")] = False,
    as_json: AsJson = False,
) -> None:
    """List the architectures, with their parameters and operations at paper size."""
    with extra("train"):
        from burstwatch.training.recipes import RECIPES, make_recipe
        from burstwatch.training.sizes import measure

    chosen, changed = [name.lower() for name in names or RECIPES], shared.parse_changes(changes)
    if settings:
        recipes = [make_recipe(name, changed) for name in chosen]
        listed = {r.name: r.settings.model_dump(mode="json") | {"presets": list(r.presets)} for r in recipes}
        print(json.dumps(listed, indent=None if as_json else 2))
        return
    sizes = [measure(name, changed) for name in chosen]
    if as_json:
        print(json.dumps(sizes))
        return
    rows = (
        [
            s["name"],
            s["parameters"] / 1e6,
            s["training_parameters"] / 1e6,
            s["macs"] / 1e9,
            "{} x {}".format(*s["input"]),
        ]
        for s in sizes
    )
    print_table([["name", "parameters (M)", "in training (M)", "multiply-accumulates (G)", "input"], *rows])
