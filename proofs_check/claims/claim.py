"""What a claim is: a statement with its evidence and, where it is false, a correction."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol

from firproof.exhibits import Equation, Exhibit, Plot


class Verdict(StrEnum):
    PROVED = "proved"
    CHECKED = "checked"
    REFUTED = "refuted"
    UNCHECKED = "unchecked"


class Weight(StrEnum):
    """How much it matters that a statement is false as printed."""

    RESULT = "changes a result"
    PROOF = "breaks the printed proof"
    HARMLESS = "harmless"


@dataclass(frozen=True)
class Outcome:
    """`held` is None where the machine could not decide."""

    held: bool | None
    working: Sequence[Exhibit]
    case: Mapping[str, str] | None = None


class Evidence(Protocol):
    @property
    def earns(self) -> Verdict:
        """The most that this evidence shows when it holds."""

    def run(self, seed: int) -> Outcome: ...


@dataclass(frozen=True)
class Statement:
    """`rests_on` names the statements that the evidence assumes: "eq-8", "eq-17 corrected"."""

    formula: Equation
    expected: Verdict
    evidence: Sequence[Evidence] = ()
    rests_on: Sequence[str] = ()
    note: str = ""


@dataclass(frozen=True, kw_only=True)
class Claim:
    """`uses` follows the paper's own argument, sound or not. `damage` is what the transcription
    did, or may have done, to this passage."""

    id: str
    place: str
    summary: str
    printed: Statement
    uses: Sequence[str] = ()
    reading: str = ""
    damage: str = ""
    weight: Weight | None = None
    corrected: Statement | None = None
    plot: Callable[[], Plot] | None = None

    @property
    def statements(self) -> dict[str, Statement]:
        correction = {f"{self.id} corrected": self.corrected} if self.corrected else {}
        return {self.id: self.printed, **correction}
