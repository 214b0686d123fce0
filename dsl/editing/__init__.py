"""What an editor asks about text that is being typed. The language server and the workbench share this."""
