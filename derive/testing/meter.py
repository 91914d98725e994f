"""The work of one assertion, by which a costly formula gets fewer trials."""

import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from derive.checking.evaluation import Budget


@dataclass
class Meter:
    left: float = math.inf

    @contextmanager
    def budget(self, most: int) -> Iterator[Budget]:
        """For one evaluation, out of what is left."""
        allowed = int(min(most, self.left))
        budget = Budget(allowed)
        try:
            yield budget
        finally:
            self.left -= allowed - budget.left

    def within[Item](self, work: int, items: Iterable[Item]) -> Iterator[Item]:
        """The items, until this much more work has been done. The one in hand is finished."""
        end = max(self.left - work, 0)
        for item in items:
            yield item
            if self.left < end:
                return
