"""The page about each finding: a lint's docstring, or a section of `errors.md`."""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ..compiler.linting import all_lints, allowances


class Page(NamedTuple):
    severity: str
    text: str

    @property
    def summary(self) -> str:
        return " ".join(self.text.partition("\n\n")[0].split())


@cache
def pages() -> dict[str, Page]:
    parts = re.split(r"(?m)^## (.*)\n", Path(__file__).with_name("errors.md").read_text(encoding="utf-8"))[1:]
    found = {name: Page("error", text.strip()) for name, text in zip(parts[::2], parts[1::2], strict=True)}
    found |= {name: Page(lint.SEVERITY, (lint.__doc__ or "").strip()) for name, lint in all_lints().items()}
    found[allowances.UNUSED] = Page("warning", allowances.PAGE)
    return dict(sorted(found.items()))
