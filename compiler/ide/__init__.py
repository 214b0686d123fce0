"""What an editor asks about text that is being typed, and that may not compile."""
