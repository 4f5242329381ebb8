"""The work that a search did."""

from typing import Literal

from pydantic import BaseModel, ConfigDict


class Work(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    verified: int = 0
    """Rules that were counted in the data; the bounds ruled out the other relevant ones."""
    seconds: float = 0
    pieces: int = 0
    workers: int = 1
    stopped_by: Literal["max_rules", "max_seconds"] | None = None

    @property
    def complete(self) -> bool:
        return self.stopped_by is None
