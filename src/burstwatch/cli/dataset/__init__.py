"""The `dataset` commands."""

import typer

from burstwatch.cli.dataset import examine, fetch, reshape, reviews

app = typer.Typer(no_args_is_help=True, help="Inspect, convert, split and build labelled datasets.")
for command in (
    examine.stats,
    examine.audit,
    reshape.convert,
    reshape.split,
    reshape.render,
    fetch.rebuild,
    fetch.from_list,
    reviews.from_reviews,
):
    app.command()(command)
