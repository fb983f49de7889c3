"""`sayonce reject`."""

from pathlib import Path

import click

from sayonce.cli.options import json_option, known_ids, opened, project_option
from sayonce.cli.output import paragraph, print_json
from sayonce.review.actions import reject


@click.command("reject")
@click.argument("ids", nargs=-1, required=True, metavar="ID...")
@click.option("--share", is_flag=True, help="Also put their wording in .sayonce.toml, for the team.")
@project_option
@json_option
def command(ids: tuple[str, ...], share: bool, project: Path | None, as_json: bool) -> None:
    """Never suggest these again, however they are worded. `sayonce accept ID` still works if you change your mind."""
    with opened(project) as workspace:
        rejected = reject(workspace, known_ids(workspace, ids), share=share)
    if as_json:
        print_json({"rejected": [{"id": suggestion.id, "text": suggestion.text} for suggestion in rejected]})
        return
    for suggestion in rejected:
        click.echo(paragraph(suggestion.text, f"Rejected {suggestion.id}: ", "  "))
    if share:
        click.echo("Commit .sayonce.toml, and the team is not offered this either.")
