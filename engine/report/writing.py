"""The report as one HTML file or as a PDF. Both lay out the same parts."""

import base64
import io
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np

from ..base.files import file_type, replacing
from ..presentation.chart import PAGE_WIDTH, picture_bytes, short
from ..presentation.fonts import BOLD, PLAIN, PdfFonts, letters_wide
from ..presentation.parts import Part
from ..progress import Progress

REPORT_TYPES = ("htm", "html", "pdf")
_MOST_ROWS_UNBROKEN = 20
# In points, leaving room on the page for its title and caption.
_TALLEST_FIGURE = 600
_LINES = [
    ("LINEBELOW", (0, 0), (-1, -1), 0.3, "#c8c8c8"),
    ("VALIGN", (0, 0), (-1, -1), "TOP"),
    *((side, (0, 0), (-1, -1), 3) for side in ("LEFTPADDING", "RIGHTPADDING")),
]


def write_report(title: str, parts: Sequence[Part], path: Path, progress: Progress) -> None:
    """As a PDF or a web page, by the extension."""
    is_pdf = file_type(path, REPORT_TYPES) == "pdf"
    pictures = _pictures(parts, "png" if is_pdf else "svg", progress)
    data = _pdf(title, parts, pictures) if is_pdf else _html(title, parts, pictures)
    with replacing(path) as file:
        file.write(data)


def _pictures(parts: Sequence[Part], kind: str, progress: Progress) -> dict[int, bytes]:
    """Each figure as "png" or "svg", by its place in `parts`. One that was added is always PNG."""
    pictures = {}
    for at, part in enumerate(parts):
        progress.update(at / len(parts), "Drawing the report")
        if part.page:
            pictures[at] = part.page.png
        elif part.chart:
            pictures[at] = picture_bytes(part.chart, kind)
    return pictures


def preview_html(parts: Sequence[Part]) -> str:
    """The report in the simple HTML that Qt shows. Its pictures are named f:0, f:1 and so on."""
    places = [at for at, part in enumerate(parts) if part.kind == "figure"]
    return _filled("preview.html", parts=parts, places=places)


def _html(title: str, parts: Sequence[Part], pictures: dict[int, bytes]) -> bytes:
    encoded = {at: base64.b64encode(picture).decode() for at, picture in pictures.items()}
    return _filled("report.html", title=title, parts=parts, pictures=encoded).encode()


def _filled(template: str, **values: object) -> str:
    from jinja2 import Environment

    source = (files("ramanplate.resources") / template).read_text("utf-8")
    return Environment(autoescape=True, trim_blocks=True).from_string(source).render(values)


def _pdf(title: str, parts: Sequence[Part], pictures: dict[int, bytes]) -> bytes:
    from reportlab import platypus as page
    from reportlab import rl_config
    from reportlab.lib.pagesizes import A4

    rl_config.useA85 = False  # Spelling pictures out in ASCII is slow, and makes them larger.
    cell_texts = (text for part in parts for row in part.rows for text in row)
    fonts = PdfFonts([title, "…", *(part.text for part in parts), *cell_texts])
    data, styles = io.BytesIO(), _styles()
    margins = dict.fromkeys(("leftMargin", "rightMargin", "topMargin", "bottomMargin"), 48)
    document = page.SimpleDocTemplate(data, pagesize=A4, title=title, **margins)
    width = document.width - 12

    def words(text: str, style: str) -> Any:
        return page.Paragraph(fonts.markup(text), styles[style], "•" if style == "bullet" else None)

    def footer(canvas: Any, _: object) -> None:
        line = words(f"{short(title, 80)}, page {canvas.getPageNumber()}", "footer")
        line.wrapOn(canvas, A4[0], 20)
        line.drawOn(canvas, 0, 24)

    story: list[Any] = []
    for at, part in enumerate(parts):
        if at in pictures:
            size, mask = _figure_size(part, width), "auto" if part.page else None
            picture = page.Image(io.BytesIO(pictures[at]), *size, mask=mask)
            block = [picture, words(part.text, "caption")]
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


def _figure_size(part: Part, room: float) -> tuple[float, float]:
    """In points. A figure that was added has its own size, unless the page is too small for it."""
    if part.page:
        width, height = part.page.width / 25.4 * 72, part.page.height / 25.4 * 72
        scale = min(1, room / width, _TALLEST_FIGURE / height)
        return scale * width, scale * height
    assert part.chart
    return room, room * part.chart.height / PAGE_WIDTH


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
        "cover": (BOLD, 22, {"spaceAfter": 8}),
        "title": (BOLD, 16, {"spaceBefore": 16, "spaceAfter": 8, "keepWithNext": True}),
        "heading": (BOLD, 11, {"spaceBefore": 10, "spaceAfter": 4, "keepWithNext": True}),
        "verdict": (BOLD, 10, boxed | {"backColor": "#e8f1fb"}),
        "warning": (BOLD, 9, boxed | {"backColor": "#ffe9b8", "keepWithNext": True}),
        "text": (PLAIN, 9, {"spaceAfter": 5}),
        "bullet": (PLAIN, 8.5, {"leftIndent": 12, "spaceAfter": 2}),
        "caption": (PLAIN, 8, {"spaceBefore": 3}),
        "small": (PLAIN, 7, {}),
        "footer": (PLAIN, 7, {"alignment": TA_CENTER}),
        "cell heading": (BOLD, 7, {}),
    }
    return {
        kind: ParagraphStyle(kind, fontName=font, fontSize=size, leading=1.35 * size, **more)
        for kind, (font, size, more) in looks.items()
    }
