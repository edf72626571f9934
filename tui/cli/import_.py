"""`import`: convert another tool's world or people to a worldmap."""

from pathlib import Path

import click

from agentlife.worldmaps.errors import InputError


@click.command()
@click.argument("path", type=click.Path(path_type=Path))
@click.option("-o", "--output", type=click.Path(path_type=Path), help="Default: standard output.")
@click.option("--room", "--simulation", "choice", default="", help="Which one, among several.")
@click.option("--force", is_flag=True, help="Replace the output file.")
def command(path: Path, output: Path | None, choice: str, force: bool) -> None:
    """Convert another tool's world, character cards or a table of people.

    PATH is a CSV file with a row for each person; a Character Card (JSON, PNG or charx), a
    TinyTroupe persona or a folder of those; an AgentLife room file; or a folder of Generative
    Agents or GenerativeAgentsCN. What was changed, left behind or not understood is reported.
    """
    from agentlife.worldmaps.check.summary import census
    from agentlife.worldmaps.files import refuse_existing, write_text
    from agentlife.worldmaps.importers.detect import import_world
    from agentlife.worldmaps.write.saver import save_world

    if path.suffix.lower() == ".toml" and path.is_file():
        raise InputError(f"{path} is a worldmap already. Run it as it is: it needs no import.")
    if output and not force:
        refuse_existing(output)
    imported = import_world(path, choice)
    text = f"# Imported from {imported.origin}.\n{save_world(imported.world)}"
    if output:
        write_text(output, text, overwrite=force)
    else:
        click.echo(text.encode(), nl=False)
    report = [f"Imported from {imported.origin}. {census(imported.world)}"]
    report += (f"  - {note}" for note in (*imported.notes, *imported.warnings))
    if output:
        report.append(f"Wrote {output}.")
    click.echo("\n".join(report), err=not output)
