"""The Model Context Protocol server, through which an assistant watches and plays runs."""
