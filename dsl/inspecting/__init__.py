"""What a declaration comes to: for `show`, `diff`, snapshots and views."""
