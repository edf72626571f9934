"""The screens that look inside a run, each in a folder with its drawing."""
