"""`python -m benchmarks [TOPIC]... [--quick]` prints each figure as a row of a Markdown table."""

import multiprocessing
import os
import tempfile
from pathlib import Path

import click

from benchmarks.figure import report

TOPICS = sorted(
    file.stem
    for file in Path(__file__).parent.glob("[a-z]*.py")
    if "\ndef measure(" in file.read_text()
)


@click.command()
@click.argument("topics", nargs=-1, type=click.Choice(TOPICS))
@click.option("--quick", is_flag=True, help="Shorter runs and smaller worlds.")
def main(topics: tuple[str, ...], quick: bool) -> None:
    """Measure TOPICS, or all of them."""
    cache = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"))
    os.environ.setdefault("HF_HOME", str(cache / "huggingface"))
    os.environ["AGENTLIFE_NO_WEB"] = "1"
    with tempfile.TemporaryDirectory(prefix="agentlife-") as home:
        for folder in ("config", "data", "cache", "state"):
            os.environ[f"XDG_{folder.upper()}_HOME"] = f"{home}/{folder}"
        print("| What | Measured | Baseline | Target | Met |\n|---|---|---|---|---|")
        for topic in topics or TOPICS:
            # A process each, so that one topic's heap and caches are not another's.
            process = multiprocessing.get_context("spawn").Process(
                target=report, args=(topic, quick)
            )
            process.start()
            process.join()
            if process.exitcode:
                raise click.ClickException(f"The {topic} benchmark failed.")


if __name__ == "__main__":
    main()
