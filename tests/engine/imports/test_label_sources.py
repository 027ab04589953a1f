import json
from datetime import datetime
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ramanplate.engine.base.errors import UserError
from ramanplate.engine.imports.plate_maps import read_plate_map
from ramanplate.engine.interchange import from_ramanspy, to_ramanspy
from ramanplate.engine.project.store import read_project
from ramanplate.engine.readers.reading import Source
from support.spectra import SHIFT, imported, processed, project_of, study, write_columns

SAVED = {
    "clean": str.encode,
    "semicolons": lambda text: text.replace(",", ";").encode(),
    "utf-16 with tabs": lambda text: text.replace(",", "\t").encode("utf-16"),
    "title": lambda text: ("Layout of 12 May, by the bench\n\n" + text).encode(),
    "empty rows": lambda text: (text + ",,\n\n,,\n").encode("utf-8-sig"),
    "spaces": lambda text: text.replace(",", " , ").replace("\n", "\r\n").encode(),
}
MAPS = {
    "long": "strain,Well ID,OD600\nNA,a01,0.50\nrad6Δ,A-2,1\n",
    "rows and columns": "row,column,strain,OD600\nA,1,NA,0.50\na,02,rad6Δ,1\n",
    "grids of one row": "strain,1,2\nA,NA,rad6Δ\n,,\nOD600,1,2\na,0.50,1\n",
}
WELLS = {
    ("", "A1"): {"strain": "NA", "OD600": "0.50"},
    ("", "A2"): {"strain": "rad6Δ", "OD600": "1"},
}


def workbook(path, *sheets):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(list(row))
    book.save(path)
    return path


def spectra_in(folder, *names):
    for name in names:
        write_columns(
            folder / name,
            SHIFT % 7 + sum(f"{folder.name}{name}".encode()) + len(list(folder.parent.rglob("*"))),
        )
    return folder


@pytest.mark.parametrize("form", SAVED)
@pytest.mark.parametrize("layout", MAPS)
def test_a_plate_map_reads_the_same_however_it_was_saved(tmp_path, layout, form):
    assert read_plate_map(Source(tmp_path / "map.csv", SAVED[form](MAPS[layout]))).wells == WELLS


@given(
    st.text('AB12a0,;\t\n "#wel', max_size=60),
    st.sampled_from(["", *MAPS.values()]),
    st.integers(0, 60),
)
def test_no_text_gives_anything_but_a_map_or_a_message(noise, text, at):
    try:
        assert read_plate_map(Source(Path("m.csv"), (text[:at] + noise + text[at:]).encode())).wells
    except UserError as error:
        assert str(error)


def test_merged_cells_of_a_workbook_label_all_their_wells(tmp_path):
    book = openpyxl.Workbook()
    for row in (["strain", 1, 2, 3], ["A", "wt", None, 7]):
        book.active.append(row)
    book.active.merge_cells("B2:C2")
    book.save(tmp_path / "m.xlsx")
    wells = read_plate_map(Source(tmp_path / "m.xlsx", (tmp_path / "m.xlsx").read_bytes())).wells
    assert [labels["strain"] for labels in wells.values()] == ["wt", "wt", "7"]


@pytest.mark.parametrize("form", SAVED)
def test_a_sample_table_joins_on_whichever_column_names_the_files(tmp_path, form):
    folder = spectra_in(tmp_path / "in", "a.csv", "b.csv", "c.csv")
    (folder / "t.txt").write_bytes(
        SAVED[form]("strain,Spectrum,OD600\nNA,A.CSV,0.50\nrad6Δ,in\\b,1\nx,gone,2\n")
    )
    planned, contents = imported([folder], table=folder / "t.txt")
    assert contents.labels.loc[[0, 1], ["strain", "OD600"]].to_dict("records") == list(
        WELLS.values()
    )
    assert planned.notes == ["Not in t.txt: c.csv.", "In t.txt, but with no spectrum: gone."]


def test_the_yeast_papers_folders_need_no_options(tmp_path):
    for day, level in (("mon", 100), ("tue", 300)):
        for well in ("A1", "B2"):
            for site in (0, 1):
                rows = np.column_stack(
                    [SHIFT, SHIFT % 7 + level + site + 5 * (well == "A1"), 0 * SHIFT]
                )
                (tmp_path / day).mkdir(exist_ok=True)
                heading = "Wavenumber,Intensity,Intensity (dark-subtracted)"
                np.savetxt(
                    tmp_path / day / f"{well}-Site_{site}.csv",
                    rows,
                    "%.2f",
                    ",",
                    header=heading,
                    comments="",
                )
        write_columns(tmp_path / day / "dark" / "Default.csv", 0 * SHIFT + level)
    (tmp_path / "map.csv").write_text(
        "well_id,strain,species\nA01,wt,yeast\nB02,ko,yeast\nC03,x,y\n"
    )
    for options in ({}, {"pattern": "{plate}/{well}-Site_{}", "plate_map": tmp_path / "map.csv"}):
        planned, contents = imported([tmp_path], **options)
        assert not any(file.problem for file in planned.files)
        assert contents.sample_labels.iloc[-1].to_dict() == {
            "plate": "tue",
            "well": "B2",
            "strain": "ko",
            "species": "yeast",
        }
        assert contents.labels["plate"][contents.ids("blank")].tolist() == ["mon", "tue"]
        assert planned.notes[-1] == "In map.csv, but with no spectrum: C3."
        assert np.allclose(
            processed(contents, stage="background").spectra.intensity[0], SHIFT % 7 - 95, atol=0.01
        )


def test_a_plate_map_labels_the_spectra_beside_and_below_it(tmp_path):
    for level, folder in enumerate(["mon", "tue/early", "tue/late", "wed"]):
        write_columns(tmp_path / folder / "A1-Site_0.csv", SHIFT % 7 + level)
    for folder, strain in [(".", "wt"), ("tue", "ko"), ("tue/late", "rescue")]:
        (tmp_path / folder / "map.csv").write_text(f"well,strain\nA1,{strain}\n")
    _, contents = imported([tmp_path])
    assert contents.labels["strain"].tolist() == ["wt", "ko", "rescue", "wt"]


def test_a_position_list_gives_wells_and_a_sidecar_gives_settings(tmp_path):
    folder = spectra_in(tmp_path / "in", "C4-Site_2_000.csv")
    device = {"AXES": 2, "X": 27000, "Y": 18000}
    (folder / "list.pos").write_text(
        json.dumps({"POSITIONS": [{"LABEL": "C4-Site_2", "DEVICES": [device]}]})
    )
    (folder / "C4-Site_2_000.json").write_text(json.dumps({"Number of averages": 5}))
    (folder / "map.txt").write_text(
        "#X\t#Y\t#Wave\t#Intensity\n"
        + "".join(f"{x}\t18100\t{s}\t{s % 7}\n" for x in (26900, 0) for s in SHIFT)
    )
    planned, contents = imported([folder])
    assert not any(file.problem for file in planned.files)
    assert contents.labels["well"].tolist() == ["C4", "C4", ""]
    assert contents.origin.loc[0, ["averages", "x_um"]].tolist() == ["5", "27000.0"]


@pytest.mark.parametrize("in_rows", [True, False])
@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_spectra_may_be_in_rows_or_columns_of_text_or_a_workbook(tmp_path, in_rows, kind):
    intensity = study(sites=1)[0].round(2)
    labels = {"strain": list("abcabcabc"), "OD600": [1, 2, 3] * 3}
    rows = [
        [*labels, *SHIFT.tolist()],
        *([a, b, *v] for a, b, v in zip(*labels.values(), intensity.tolist(), strict=True)),
    ]
    rows, path = rows if in_rows else list(zip(*rows, strict=True)), tmp_path / f"t.{kind}"
    if kind == "xlsx":
        workbook(path, [["Notes", datetime(2026, 5, 1)]], rows)
    else:
        path.write_text("".join(",".join(map(str, row)) + "\n" for row in rows))
    contents = imported([path])[1]
    assert np.array_equal(contents.blocks[0].intensity, intensity)
    assert contents.labels.to_dict("list") == {
        "strain": labels["strain"],
        "OD600": list("123123123"),
    }


def test_a_workbook_export_keeps_formulas_as_text_and_imports_again(run, tmp_path):
    intensity = study(sites=1)[0][:3]
    names = ["=1+1", "007", "-LPS"]
    run(
        "export",
        project_of(tmp_path / "1.h5", intensity, {"strain": names}),
        tmp_path / "out.xlsx",
        "--stage",
        "raw",
    )
    cells = list(openpyxl.load_workbook(tmp_path / "out.xlsx").active["A"])[1:]
    assert [(cell.value, cell.data_type) for cell in cells] == [(name, "s") for name in names]
    assert run("import", tmp_path / "2.h5", tmp_path / "out.xlsx")[0] == 0
    again = read_project(tmp_path / "2.h5")
    assert again.labels["strain"].tolist() == names
    assert np.allclose(again.blocks[0].intensity, intensity, rtol=1e-15)


def test_ramanspy_containers_go_in_and_out(empty):
    from ramanspy import SpectralImage

    intensity = study()[0][:6]
    empty.add(
        from_ramanspy(SpectralImage(intensity.reshape(2, 3, -1), SHIFT), {"well": ["a01"] * 6})
    )
    back = to_ramanspy(processed(empty.contents, "none").spectra)
    assert np.array_equal(back.spectral_data, intensity)
    assert (list(back.spectral_axis), set(empty.contents.labels["well"])) == (list(SHIFT), {"A1"})
