"""One service for each thing that the product does. The commands, the API and the editors all call these.

A service takes a frozen request and gives a frozen result, whose `as_json` is what `--json` prints and what
the page gets. It never prints, prompts or writes a file. How it fails is in `errors`.
"""
