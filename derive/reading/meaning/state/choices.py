"""Where the text can be read in several ways, the reader asks here, and the whole reading is tried for each answer."""

import heapq
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from itertools import count
from math import inf
from typing import Literal, NamedTuple

from derive.expr import DeriveError, IllFormed, Unreadable
from derive.reading import limits

type Standing = Literal["convention", "narrowing", "stretch"]
"""What the rarer answer to a `Guess` counts for, if the claim holds under it and not under the usual one.

A convention is taken. A narrowing may hold only for being a special case, so it leaves the claim undecided. A stretch
is taken only where the usual answer does not even fit.
"""


class Guess(NamedTuple):
    """A question that books answer in both ways, such as whether the aᵢ are the rows of A or its columns."""

    topic: str
    """In words, the rarer answer."""
    standing: Standing = "convention"


class Guessed(DeriveError):
    """A fault that may rest on what was guessed on the way to it."""

    guesses: tuple[Guess, ...] = ()


class Doubt(Guessed, Unreadable):
    """A refusal that other shapes for the undeclared names may avoid."""


class Misfit(Guessed, IllFormed):
    """Shapes that clash."""

    undeclared: frozenset[str] = frozenset()
    """The keys of the names whose shapes were guessed."""


@dataclass
class Choices:
    made: dict[Hashable, int] = field(default_factory=dict)
    """The option that is taken at each question where it is not the first."""
    met: dict[Hashable, Sequence[float]] = field(default_factory=dict)
    """The questions that were asked, each with the cost of each of its options."""

    steps: int = 0
    """How much has been read, in this attempt and those before it."""

    def choose(self, question: Hashable, costs: Sequence[float]) -> int:
        """The first option costs 0. Others of cost 0 are equally good; dearer ones are taken only if it cannot fit."""
        self.met[question] = costs
        return min(self.made.get(question, 0), len(costs) - 1)

    def open_guesses(self) -> tuple[Guess, ...]:
        """Those that were given their usual answer."""
        return tuple(asked for asked in self.met if isinstance(asked, Guess) and asked not in self.made)


def fitting_readings[Result](
    read: Callable[[Choices], Result], length: int, reversed_guesses: Sequence[Guess]
) -> list[Result]:
    """The cheapest readings that fit. If none does, the fault of the likeliest one is raised."""
    order = count()
    queue: list[tuple[float, int, dict[Hashable, int]]] = [(0, next(order), dict.fromkeys(reversed_guesses, 1))]
    seen: set[frozenset[tuple[Hashable, int]]] = set()
    found: list[Result] = []
    fault: DeriveError | None = None
    attempts = min(limits.ATTEMPTS, 2 + limits.CHARACTERS // (length + 1))
    if reversed_guesses:
        attempts = min(limits.RIVAL_ATTEMPTS, 1 + limits.RIVAL_CHARACTERS // (length + 1))
    guesses: dict[Guess, None] = {}
    best: float = 0
    steps = progress = 0
    while queue and not (found and queue[0][0] > best):
        cost, _, made = heapq.heappop(queue)
        attempts -= 1
        if attempts < 0 or steps > limits.STEPS or len(found) > limits.READINGS:
            raise _too_open(fault if not found else None)
        choices = Choices(made, steps=steps)
        try:
            found.append(read(choices))
            best = cost
        except DeriveError as error:
            guesses |= dict.fromkeys(choices.open_guesses())
            is_final = isinstance(error, Unreadable) and not isinstance(error, Doubt)
            # Shapes are not at fault where another reading gets further, and stops for another cause.
            if fault is None or (is_final and isinstance(fault, IllFormed) and choices.steps - steps >= progress):
                fault, progress = error, choices.steps - steps
            if is_final and not made and not any(0 in costs[1:] for costs in choices.met.values()):
                raise
        steps = choices.steps
        for question, costs in choices.met.items():
            for option, extra in enumerate(costs if question not in made else ()):
                changed = {**made, question: option}
                if option and extra < inf and (key := frozenset(changed.items())) not in seen:
                    seen.add(key)
                    heapq.heappush(queue, (cost + extra, next(order), changed))
    if not found:
        assert fault
        if isinstance(fault, Guessed):
            fault.guesses = tuple(guesses)
        raise fault
    return found


def _too_open(fault: DeriveError | None) -> DeriveError:
    if not isinstance(fault, IllFormed):
        return fault or Unreadable("this can be read in too many ways; add brackets")
    place = fault.diagnostic
    return Unreadable(f"no shapes were found that fit; declare them ({place.message})", place.text, place.span)
