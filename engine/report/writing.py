"""The report as one HTML file or as a PDF. Both lay out the same parts."""

import base64
import io
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np

from ..base.files import file_type, replacing
from ..presentation.chart import PAGE_WIDTH, picture_bytes
from ..presentation.fonts import BOLD, PLAIN, PdfFonts, letters_wide
from ..presentation.parts import Part
from ..progress import Progress

REPORT_TYPES = ("htm", "html", "pdf")
_MOST_ROWS_UNBROKEN = 20
_LINES = [
    ("LINEBELOW", (0, 0), (-1, -1), 0.3, "#c8c8c8"),
    ("VALIGN", (0, 0), (-1, -1), "TOP"),
    *((side, (0, 0), (-1, -1), 3) for side in ("LEFTPADDING", "RIGHTPADDING")),
]


def write_report(title: str, parts: Sequence[Part], path: Path, progress: Progress) -> None:
    """As a PDF or a web page, by the extension."""
    is_pdf = file_type(path, REPORT_TYPES) == "pdf"
    pictures = {}
    for at, part in enumerate(parts):
        progress.update(at / len(parts), "Drawing the report")
        if part.chart:
            pictures[at] = picture_bytes(part.chart, "png" if is_pdf else "svg")
    data = _pdf(title, parts, pictures) if is_pdf else _html(title, parts, pictures)
    with replacing(path) as file:
        file.write(data)


def _html(title: str, parts: Sequence[Part], pictures: dict[int, bytes]) -> bytes:
    from jinja2 import Environment

    source = (files("ramanplate.resources") / "report.html").read_text("utf-8")
    encoded = {at: base64.b64encode(picture).decode() for at, picture in pictures.items()}
    template = Environment(autoescape=True, trim_blocks=True).from_string(source)
    return template.render(title=title, parts=parts, pictures=encoded).encode()


def _pdf(title: str, parts: Sequence[Part], pictures: dict[int, bytes]) -> bytes:
    from reportlab import platypus as page
    from reportlab.lib.pagesizes import A4

    cell_texts = (text for part in parts for row in part.rows for text in row)
    fonts = PdfFonts([title, *(part.text for part in parts), *cell_texts])
    data, styles = io.BytesIO(), _styles()
    margins = dict.fromkeys(("leftMargin", "rightMargin", "topMargin", "bottomMargin"), 48)
    document = page.SimpleDocTemplate(data, pagesize=A4, title=title, **margins)
    width = document.width - 12

    def words(text: str, style: str) -> Any:
        return page.Paragraph(fonts.markup(text), styles[style], "•" if style == "bullet" else None)

    def footer(canvas: Any, _: object) -> None:
        line = words(f"{title}, page {canvas.getPageNumber()}", "footer")
        line.wrapOn(canvas, A4[0], 20)
        line.drawOn(canvas, 0, 24)

    story: list[Any] = []
    for at, part in enumerate(parts):
        if part.chart:
            height = width * part.chart.height / PAGE_WIDTH
            block = [page.Image(io.BytesIO(pictures[at]), width, height), words(part.text, "small")]
        elif part.rows:
            cells = [
                [words(text, "small" if n else "cell heading") for text in row]
                for n, row in enumerate(part.rows)
            ]
            widths = _column_widths(part.rows, width)
            block = [page.Table(cells, widths, style=_LINES, repeatRows=1, hAlign="LEFT")]
        else:
            story.append(words(part.text, part.kind))
            continue
        if len(part.rows) <= _MOST_ROWS_UNBROKEN:
            # reportlab keeps no heading with a block that is itself kept together.
            if [each.kind for each in parts[max(at - 2, 0) : at]] == ["heading", "text"]:
                block.insert(0, story.pop())
            while story and story[-1].getKeepWithNext():
                block.insert(0, story.pop())
            block = [page.KeepTogether(block)]
        story += [*block, page.Spacer(0, 9)]
    document.build(story, onFirstPage=footer, onLaterPages=footer)
    return data.getvalue()


def _column_widths(rows: Sequence[Sequence[str]], room: float) -> list[float]:
    """Each column first gets what its longest word needs, and then a share of the rest."""
    columns = list(zip(*rows, strict=True))
    words = np.array(
        [max(map(letters_wide, " ".join(texts).split()), default=0) for texts in columns]
    )
    least = 5.0 * words.clip(0, 20) + 8
    wanted = np.maximum(
        5.0 * np.array([max(map(letters_wide, texts)) for texts in columns]) + 14, least
    )
    share = np.clip((room - least.sum()) / ((wanted - least).sum() or 1), 0, 1)
    return ((least + share * (wanted - least)) * min(room / least.sum(), 1)).tolist()


def _styles() -> dict[str, Any]:
    from reportlab.lib.enums import TA_CENTER
    from reportlab.lib.styles import ParagraphStyle

    boxed = {"borderPadding": 7, "spaceBefore": 10, "spaceAfter": 14}
    looks: dict[str, tuple[str, float, dict[str, object]]] = {
        "title": (BOLD, 16, {"spaceBefore": 16, "spaceAfter": 8, "keepWithNext": True}),
        "heading": (BOLD, 11, {"spaceBefore": 10, "spaceAfter": 4, "keepWithNext": True}),
        "verdict": (BOLD, 10, boxed | {"backColor": "#e8f1fb"}),
        "warning": (BOLD, 9, boxed | {"backColor": "#ffe9b8"}),
        "text": (PLAIN, 9, {"spaceAfter": 5}),
        "bullet": (PLAIN, 8.5, {"leftIndent": 12, "spaceAfter": 2}),
        "small": (PLAIN, 7, {}),
        "footer": (PLAIN, 7, {"alignment": TA_CENTER}),
        "cell heading": (BOLD, 7, {}),
    }
    return {
        kind: ParagraphStyle(kind, fontName=font, fontSize=size, leading=1.35 * size, **more)
        for kind, (font, size, more) in looks.items()
    }
