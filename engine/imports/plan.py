"""What an import would add, and why it leaves out the rest."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..base.errors import UserError
from ..calibration.standards import STANDARDS
from ..data.labels import clean_name
from ..data.plan import BLANK, SAMPLE
from ..metadata.relabel import set_cells
from ..project.contents import Block, Contents, Decision, merged
from ..project.edits import AddSpectra, Decide, SetLabel, Setting, Several
from ..project.store import Project
from . import labelling, origins, projects
from .batches import BatchName, batch_notes, name_batches
from .entries import Entry, FilePlan
from .file_plans import OWN_EXPORT, plan_files, without_repeats
from .notes import notes_on
from .one_file import ScannedFile
from .options import Options
from .own_standards import has_standards, share_with_new_plates, tie_standards
from .repeats import find_repeats
from .updates import LabelChange, label_changes


@dataclass(frozen=True)
class Plan:
    """What `options` make of some files, for a project with these `contents`.

    changes: every label that the files give differently, whether or not it is to be updated.
    label_files: the SHA-256 of each sample table and plate map that was used.
    batches: the plates and other batches that get spectra, with their names in the project.
    decisions: by id, those that another project brings for spectra that are here already.
    tie: the label that keeps combined projects with their own standards, if one is needed.
    """

    files: list[FilePlan]
    notes: list[str]
    changes: list[LabelChange]
    label_files: dict[Path, str]
    options: Options
    contents: Contents
    batches: Sequence[BatchName] = ()
    decisions: dict[int, Decision] = field(default_factory=dict)
    tie: SetLabel | None = None

    @property
    def spectra(self) -> int:
        """The number of new spectra."""
        return sum(len(file.entries) for file in self.files)

    @property
    def files_used(self) -> int:
        """The number of files that add spectra."""
        return sum(bool(file.blocks) for file in self.files)

    @property
    def updates(self) -> list[LabelChange]:
        """The `changes` that will be made, as `options.updating` chooses."""
        return [each for each in self.changes if each.is_made_by(self.options.updating)]

    @property
    def overlaps_project(self) -> bool:
        """Whether the project has some of these very files, which shows that it is one study."""
        digests = set(self.contents.origin["digest"].tolist()) - {""}
        has_file = any(each.file.digest in digests for each in self.files)
        return has_file or any(change.spectrum.key is not None for change in self.changes)

    @property
    def skips_exports(self) -> bool:
        """Whether any file is left out as an export of the project's own spectra."""
        return any(file.skipped == OWN_EXPORT for file in self.files)

    def add_to(self, project: Project) -> None:
        """Store the new spectra and then the updated labels, each as one step to undo."""
        planned, now = self, project.contents
        has_changed = now.label_table is not self.contents.label_table
        has_changed |= now.decisions is not self.contents.decisions
        if has_changed and (now.blocks or self.contents.blocks):
            planned = plan([each.file for each in self.files], self.options, now)
        if planned.spectra:
            project.add(planned.edit(), "import", planned._edits_with_spectra)
        elif planned.decisions:
            project.edit("import", Several(edits=tuple(planned._edits_with_spectra(now.next_id))))
        cells = {
            (each.spectrum.key, each.name): each.new
            for each in planned.updates
            if each.spectrum.key is not None
        }
        if cells:
            project.edit("update labels", set_cells(cells))

    def _edits_with_spectra(self, first_id: int) -> list[Setting | Decide]:
        """What other projects bring besides, where the new spectra's ids start at `first_id`."""
        edits = projects.carried_over(self.files, self.decisions, self.contents, first_id)
        if self.tie:
            planned_id, values = self.contents.next_id, {}
            for key, value in self.tie.values.items():
                values[key if key < planned_id else key - planned_id + first_id] = value
            edits.append(SetLabel(name=self.tie.name, values=values))
        return edits

    def edit(self) -> AddSpectra:
        """The edit that adds the new spectra, with ids from 0."""
        blocks: list[Block] = []
        labels: list[dict[str, str]] = []
        facts = []
        for planned in self.files:
            blocks += [replace(block, ids=block.ids + len(labels)) for block in planned.blocks]
            file = origins.of_file(planned.file.path, planned.file.digest, self.label_files)
            for entry in planned.entries:
                labels.append(entry.labels)
                own = {"role": entry.role, "device": ""} | entry.facts
                if not planned.file.project:  # A project has its own record of each one's file.
                    own |= file | origins.of_labels(entry.labels)
                facts.append(own)
        return AddSpectra(
            ids=list(range(len(labels))),
            blocks=merged(tuple(blocks)),
            origin=_columns(facts),
            labels=_columns(labels),
        )


def _columns(rows: list[dict[str, str]]) -> dict[str, list[str]]:
    spelling: dict[str, str] = {}
    columns: dict[str, list[str]] = {}
    for at, row in enumerate(rows):
        for name, value in row.items():
            name = spelling.setdefault(name.casefold(), name)
            if name not in columns:
                columns[name] = [""] * len(rows)
            columns[name][at] = value
    return columns


def plan(scanned: Sequence[ScannedFile], options: Options, contents: Contents) -> Plan:
    """What importing these files into a project with these contents would do. Changes nothing."""
    options = replace(options, role=options.role.strip().lower())
    if options.role not in (SAMPLE, BLANK, *STANDARDS):
        raise UserError(f'"{options.role}" is not blank or a standard: {", ".join(STANDARDS)}.')
    if options.laser_nm is not None and not 100 <= options.laser_nm <= 2000:
        raise UserError(f"The laser's wavelength must be in nm, not {options.laser_nm:g}.")
    if options.join and not options.table:
        raise UserError("There is no table to join. Give one with --table.")
    given = {clean_name(name): value for name, value in options.labels.items()}
    files = plan_files(scanned, options, given, contents)
    projects.check_not_mixed(files, contents)
    joined, label_files = _label(files, options, given)
    repeats = find_repeats(files, contents)
    batches = name_batches(files, repeats, contents, options.renames)
    share_with_new_plates(files, repeats, batches, contents)
    decisions, decided = projects.decisions_on_repeats(files, repeats, contents)
    changes = label_changes(files, repeats)
    for change in changes:
        if change.spectrum.entry and change.is_made_by(options.updating):
            change.spectrum.entry.set({change.name: change.new})
    for entry in _of_plain_files(files):
        # The file's name is all that would tell this spectrum from the others.
        if not entry.labels.keys() - given.keys():
            entry.set({"file": entry.path.name})
    files = [without_repeats(file, found) for file, found in zip(files, repeats, strict=True)]
    plain_files = [file for file in files if file.blocks and not file.file.project]
    notes = notes_on(plain_files, options.axis)
    notes += [note for file in scanned for note in file.notes]
    notes += [*projects.project_notes(files, contents), *decided, *batch_notes(batches), *joined]
    planned = Plan(files, notes, changes, label_files, options, contents, batches, decisions)
    return _with_own_standards(planned)


def _of_plain_files(files: list[FilePlan]) -> list[Entry]:
    return [entry for file in files if not file.file.project for entry in file.entries]


def _label(
    files: list[FilePlan], options: Options, given: dict[str, str]
) -> tuple[list[str], dict[Path, str]]:
    """Label the entries from lists, tables and maps. Returns notes, and the files that were used.

    What merely lies among the files does not reach the spectra of a project.
    """
    entries = [entry for file in files for entry in file.entries]
    plain, scanned = _of_plain_files(files), [each.file for each in files]
    placed = labelling.from_position_lists(plain, scanned)
    joined, used = labelling.from_chosen_tables(
        entries, options.table, options.plate_map, options.join, options.encoding
    )
    mapped, maps = labelling.from_nearby_maps(plain, [] if options.plate_map else scanned)
    for entry in entries:
        entry.set(given)
    return placed + joined + mapped, used | maps


def _with_own_standards(planned: Plan) -> Plan:
    ours = planned.contents
    others = [file.file.project for file in planned.files if file.file.project and file.entries]
    if not (others and any(map(has_standards, [ours, *others]))):
        return planned
    combined = planned.edit().numbered_from(ours.next_id).apply(ours)
    tie, notes = tie_standards(ours, others, combined)
    return replace(planned, tie=tie, notes=planned.notes + notes)
