"""The `agentlife-tui` command. Each subcommand is a module, imported only when it is needed."""

import io
import sys
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import click
from click.shell_completion import CompletionItem

from agentlife.worldmaps.errors import InputError

SECTIONS = {
    "Run a world": ("run", "runs", "stop", "do", "mcp"),
    "Look inside": ("story", "log", "state", "beliefs", "ask", "stats", "news", "board"),
    "Change the past": ("fork", "diff", "verify", "export", "experiment"),
    "Make a world": ("worlds", "new", "check", "kinds", "import"),
    "Set up": ("doctor", "completion"),
}
COMMANDS = tuple(name for names in SECTIONS.values() for name in names)
_DEFAULT = "watch"
_FEED_SUFFIXES = (".xml", ".rss", ".atom", ".rdf", ".opml", ".json")


class BadInput(click.ClickException):
    exit_code = 2


def _load(name: str) -> click.Command | None:
    module = f"agentlife.tui.cli.{'import_' if name == 'import' else name}"
    return import_module(module).command if find_spec(module) else None


def _with_repeated_flags(args: list[str]) -> list[str]:
    """`--feed feeds/*.xml` means a `--feed` for each file, and likewise `--at`."""
    spelled: list[str] = []
    for arg in args:
        is_feed = arg.startswith(("http://", "https://")) or arg.lower().endswith(_FEED_SUFFIXES)
        if is_feed and spelled[-2:-1] == ["--feed"] and not arg.startswith("-"):
            spelled.append("--feed")
        elif spelled[-2:-1] == ["--at"] and arg[:1].isdecimal() and " " in arg:
            spelled.append("--at")
        spelled.append(arg)
    return spelled


class Commands(click.Group):
    """Whatever does not start with a command's name is a world or a run to watch."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _load(cmd_name) if cmd_name in (*COMMANDS, _DEFAULT) else None

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        own = (*COMMANDS, _DEFAULT, "--help", "-h", "--version")
        if (args and args[0] not in own) or not (args or ctx.resilient_parsing):
            args = [_DEFAULT, *args]
        return super().parse_args(ctx, _with_repeated_flags(args))

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        from agentlife.tui.cli.options import complete_target

        watch = _load(_DEFAULT)
        assert watch
        if incomplete.startswith("-"):
            return watch.shell_complete(ctx, incomplete)
        return super().shell_complete(ctx, incomplete) + complete_target(ctx, None, incomplete)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, names in SECTIONS.items():
            with formatter.section(title):
                for name in names:
                    if command := _load(name):
                        formatter.write_dl([(name.ljust(10), command.get_short_help_str(80))])
        watch = _load(_DEFAULT)
        assert watch
        flags = [param for param in watch.params if isinstance(param, click.Option)]
        records = [flag.get_help_record(ctx) for flag in (*flags, *self.get_params(ctx))]
        with formatter.section("Options"):
            formatter.write_dl([record for record in records if record])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise BadInput(str(error)) from None
        except BrokenPipeError:
            raise  # click ends quietly on this one
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(f"{place}{error.strerror or error}") from None
        except (click.ClickException, click.Abort, click.exceptions.Exit):
            raise
        except Exception as error:
            from agentlife.sim.extend.manager import PluginStalled
            from agentlife.sim.protocol.errors import HostError
            from agentlife.sim.runs.run import RECOVERABLE_ERRORS

            if isinstance(error, (HostError, PluginStalled, *RECOVERABLE_ERRORS)):
                raise click.ClickException(str(error)) from None
            raise


@click.group(
    "agentlife-tui",
    cls=Commands,
    subcommand_metavar="[WORLD|RUN] | COMMAND [ARGS]...",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="agentlife-tui")
def main() -> None:
    """A life simulator for LLM-driven characters, in your terminal.

    With no arguments, attach to the live run, else resume the last one, else start `studio`.
    WORLD is a bundled name or a file; RUN is a run's name or folder.
    """
    for stream in (sys.stdout, sys.stderr):
        # A locale that lacks a character gets a `?` for it, not a traceback.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
