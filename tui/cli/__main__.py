from agentlife.tui.cli.main import main

main(prog_name="agentlife-tui")
