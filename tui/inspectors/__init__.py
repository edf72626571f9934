"""The screens that inspect a run, each in a folder with its drawing."""
