import click
from click.shell_completion import get_completion_class


@click.command("completion")
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def command(context: click.Context, shell: str) -> None:
    """Print the script that completes commands, worlds and runs.

    \b
    bash: agentlife-tui completion bash >> ~/.bashrc
    zsh:  agentlife-tui completion zsh >> ~/.zshrc
    fish: agentlife-tui completion fish > ~/.config/fish/completions/agentlife-tui.fish
    """
    completion = get_completion_class(shell)
    assert completion
    root = context.find_root().command
    click.echo(completion(root, {}, "agentlife-tui", "_AGENTLIFE_TUI_COMPLETE").source())
