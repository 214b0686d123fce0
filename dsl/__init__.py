"""The front door: the commands, and all printing, prompting and writing of files."""
