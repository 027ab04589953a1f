"""A project at one point of its history."""

from dataclasses import dataclass, field

from .contents import Contents


@dataclass(frozen=True)
class Snapshot:
    """The contents of the project with this id after its first `sequence` edits.

    Each time that a project is opened, it has a new writer. `writers` has the number of the last
    edit of each, by its id. That tells apart two copies of one project that went different ways.
    """

    project: str
    sequence: int
    contents: Contents
    writers: dict[str, int] = field(default_factory=dict)

    @property
    def last_writer(self) -> str:
        """The writer of the latest edit, or "" if there is none or it is not known."""
        return max(self.writers, key=self.writers.__getitem__, default="")

    def holds(self, writer: str, sequence: int) -> bool:
        """Whether that writer's edit of that number is part of this history."""
        return sequence <= self.writers.get(writer, 0)

    def after(self, writer: str, sequence: int, contents: Contents) -> "Snapshot":
        """The project once that writer's edit of that number has led to these contents."""
        return Snapshot(self.project, sequence, contents, self.writers | {writer: sequence})
