"""Labels in any of the scripts that the fonts cover show as their own characters."""

import io

import numpy as np
from fontTools.ttLib import TTFont
from pypdf import PdfReader

from ramanplate.engine.data.plan import Design, Layout, Well
from ramanplate.engine.presentation.chart import Chart, picture_bytes, render, save_pages
from ramanplate.engine.presentation.colours import Theme
from ramanplate.engine.presentation.parts import Part
from ramanplate.engine.progress import Progress
from ramanplate.engine.report.bench_sheet import bench_sheets
from ramanplate.engine.report.writing import write_report

NAMES = ["fks1Δ", "对照組", "ひらがな", "대조군", "контроль"]


def saying(text):
    return Chart("Words", lambda figure, theme: figure.text(0.1, 0.5, text) and [], list)


def sheet(path, names):
    wells = {f"A{at + 1}": Well(labels={"strain": name}) for at, name in enumerate(names)}
    save_pages(bench_sheets(Design(plates=(Layout(name="1", wells=wells),))), path)
    return PdfReader(path).pages[0]


def fonts_of(page):
    return [font.get_object() for font in page["/Resources"]["/Font"].values()]


def test_the_bench_sheet_prints_a_delta_once(tmp_path):
    page = sheet(tmp_path / "sheet.pdf", ["fks1Δ"])
    assert "fks1Δ" in page.extract_text().split()
    # Its text is written two bytes a character, which only this kind of font reads so.
    assert {font["/Subtype"] for font in fonts_of(page)} == {"/Type0"}


def test_the_bench_sheet_embeds_cjk_as_outlines(tmp_path):
    page = sheet(tmp_path / "sheet.pdf", NAMES)
    assert set(NAMES) <= set(page.extract_text().split())
    assert {font["/Subtype"] for font in fonts_of(page)} == {"/Type3"}
    assert any("NotoSansCJK" in font["/BaseFont"] for font in fonts_of(page))


def test_figures_draw_each_character_and_not_one_box_for_all():
    pictures = [render(saying(each), 60, 30, 2, Theme()).pixels for each in "对组組體ひら대조"]
    assert len(np.unique(pictures, axis=0)) == len(pictures)
    assert b"LastResort" not in picture_bytes(saying(" ".join(NAMES)), "svg")


def test_a_pdf_report_embeds_the_characters_of_its_text_tables_and_footer(tmp_path):
    parts = [Part("verdict", "酵母 <b>&"), Part("table", rows=[["菌株"], *([n] for n in NAMES)])]
    write_report("研究", parts, tmp_path / "r.pdf", Progress())
    page = PdfReader(tmp_path / "r.pdf").pages[0]
    assert {*NAMES, "酵母", "<b>&", "菌株", "研究,"} <= set(page.extract_text().split())
    (font,) = (each for each in fonts_of(page) if "CJK" in each["/BaseFont"])
    glyphs = TTFont(io.BytesIO(font["/FontDescriptor"]["/FontFile2"].get_data()))["glyf"]
    assert len({tuple(glyphs[name].coordinates) for name in glyphs.glyphOrder}) >= 16
