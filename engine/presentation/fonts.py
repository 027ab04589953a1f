"""The fonts of figures and PDFs. All come with the program, so files look the same everywhere.

DejaVu Sans has Latin, Greek and Cyrillic. Noto Sans CJK adds Chinese, Japanese and Korean.
"""

import hashlib
import io
import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from html import escape
from pathlib import Path
from unicodedata import east_asian_width

from noto_cjk_sans_jp_regular import FONT_PATH

CJK_FILE = str(FONT_PATH)
DEFAULT_FONT = "DejaVu Sans"
# Those that journals ask for, and their free look-alikes.
_USUAL_FONTS = (
    *(DEFAULT_FONT, "Arial", "Helvetica", "Liberation Sans", "Calibri"),
    *("DejaVu Serif", "Times New Roman", "Liberation Serif"),
)
PLAIN, BOLD = "DejaVuSans", "DejaVuSans-Bold"


@cache
def figure_fonts() -> list[str]:
    """The families for matplotlib, which takes each character from the first that has it."""
    from matplotlib.font_manager import fontManager

    fontManager.addfont(CJK_FILE)
    # It serves for bold text too, or matplotlib would warn at every bold word in any script.
    fontManager.ttflist.append(replace(fontManager.ttflist[-1], weight=700))
    return [DEFAULT_FONT, "Noto Sans CJK JP"]


def font_choices() -> list[str]:
    """The usual fonts that this computer has as TrueType, which a PDF can embed."""
    from matplotlib.font_manager import fontManager

    found = {f.name for f in fontManager.ttflist if f.fname.lower().endswith((".ttf", ".ttc"))}
    return [name for name in _USUAL_FONTS if name in found]


def letters_wide(text: str) -> int:
    """The room that it takes, in Latin letters. A CJK character takes that of two."""
    return sum(2 if east_asian_width(each) in ("W", "F") else 1 for each in text)


class PdfFonts:
    """Gives reportlab PLAIN and BOLD, and a third font for what they lack in these texts."""

    def __init__(self, texts: Iterable[str]) -> None:
        from matplotlib import get_data_path
        from reportlab.pdfbase.pdfmetrics import getFont, registerFont
        from reportlab.pdfbase.ttfonts import TTFont

        for name in (PLAIN, BOLD):
            registerFont(TTFont(name, Path(get_data_path(), "fonts/ttf", f"{name}.ttf")))
        known = getFont(PLAIN).face.charToGlyph
        lacking = {each for each in "".join(texts) if ord(each) not in known and not each.isspace()}
        self._lacking = "".join(sorted(lacking))
        # reportlab keeps the first font of each name for as long as the program runs.
        self._name = f"CJK-{hashlib.sha256(ascii(self._lacking).encode()).hexdigest()[:16]}"
        if lacking:
            registerFont(TTFont(self._name, _as_truetype(self._lacking, self._name)))

    def markup(self, text: str) -> str:
        """The text for a paragraph, with each character in a font that has it."""
        if not self._lacking:
            return escape(text)
        runs = f"[{re.escape(self._lacking)}]+"
        return re.sub(runs, rf'<font name="{self._name}">\g<0></font>', escape(text))


def _as_truetype(characters: str, name: str) -> io.BytesIO:
    """A font of just these CJK characters. reportlab cannot embed Noto's PostScript outlines."""
    from fontTools.fontBuilder import FontBuilder
    from fontTools.pens.cu2quPen import Cu2QuPen
    from fontTools.pens.ttGlyphPen import TTGlyphPen
    from fontTools.ttLib import TTFont

    with TTFont(CJK_FILE) as noto:
        every, outlines = noto.getBestCmap(), noto.getGlyphSet()
        wanted = {code: every[code] for code in map(ord, characters) if code in every}
        glyphs, metrics = {}, {}
        for glyph in (".notdef", *wanted.values()):
            pen = TTGlyphPen(None)
            outlines[glyph].draw(Cu2QuPen(pen, max_err=1, reverse_direction=True))
            glyphs[glyph], metrics[glyph] = pen.glyph(), noto["hmtx"][glyph]
        builder = FontBuilder(noto["head"].unitsPerEm)
        ascent, descent = noto["OS/2"].sTypoAscender, noto["OS/2"].sTypoDescender
    builder.setupGlyphOrder(list(glyphs))
    builder.setupCharacterMap(wanted)
    builder.setupGlyf(glyphs)
    builder.setupHorizontalMetrics(metrics)
    builder.setupHorizontalHeader(ascent=ascent, descent=descent)
    builder.setupNameTable({"familyName": name, "styleName": "Regular", "psName": name})
    builder.setupOS2(sTypoAscender=ascent, sTypoDescender=descent, fsType=0)
    builder.setupPost()
    data = io.BytesIO()
    builder.save(data)
    data.seek(0)
    return data
