"""One module for each command. `options` holds the flags that several of them share."""
