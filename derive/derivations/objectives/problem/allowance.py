"""How much may be spent on steps that have no proof, each of which takes a deep search."""

from derive import expr as ex

MOST_WORK = 300
LEAST_COST, LARGEST_ORDINARY, LEAST_UNDECIDED_COST = 25, 100, 150


class Allowance:
    """A search costs as many units as the objective has distinct parts."""

    def __init__(self, objective: ex.Expr) -> None:
        self._cost = max(LEAST_COST, sum(1 for _ in ex.walk(ex.primitive(objective))))
        self._left = MOST_WORK

    @property
    def is_spent(self) -> bool:
        return self._left <= 0

    @property
    def is_tight(self) -> bool:
        """Whether a step that could be done without is worth no search."""
        return self._cost > LARGEST_ORDINARY or self._left <= MOST_WORK // 3

    def require(self) -> None:
        if self.is_spent:
            raise ex.DeriveError("the steps have no proof, and testing them all takes more work than the limit")

    def charge(self, status: str) -> None:
        if status == "tested":
            self._left -= self._cost
        elif status == "undecided":
            self._left -= max(self._cost, LEAST_UNDECIDED_COST)
