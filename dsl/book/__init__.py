"""The rulebook: `entries` words each declaration, `chapters` orders them, and the rest lay them out."""
