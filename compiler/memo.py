"""Work something out when it is first needed, so that declarations can stand in any order."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

Result = TypeVar("Result")


def once(function: Callable[..., Result]) -> Callable[..., Result]:
    """The result is kept in the `memo` of the first argument."""

    @wraps(function)
    def remembered(context: Any, *arguments: Any) -> Result:
        key = (function, *arguments)
        if key not in context.memo:
            context.memo[key] = function(context, *arguments)
        return context.memo[key]

    return remembered
