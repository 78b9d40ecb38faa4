"""A Word document with Linreg's styles, and the paragraphs that go into it."""

import datetime
import io

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Length, Mm, Pt, RGBColor
from docx.text.paragraph import Paragraph

from linreg_gui.export.grid.measure import breakable
from linreg_gui.words import xml_safe

TEXT_WIDTH = Mm(174)  # which both A4 and Letter have room for
TABLE_POINTS = 9
TABLE_TEXT, NOTE, CAPTION = "Table Text", "Note", "Caption"
# Each style's size, and the space before and after it, in points.
_STYLES = {
    "Normal": (10, 0, 6),
    "Title": (20, 0, 2),
    "Subtitle": (10, 0, 8),
    "Heading 1": (13, 10, 4),
    "Footer": (8, 0, 0),
    CAPTION: (9.5, 6, 3),
    TABLE_TEXT: (TABLE_POINTS, 1, 1),
    NOTE: (8.5, 3, 8),
}


def new_document(title: str, author: str, font: str, letter: bool = False) -> Document:
    document = docx.Document()
    page, about = document.sections[0], document.core_properties
    width, height = (Mm(215.9), Mm(279.4)) if letter else (Mm(210), Mm(297))
    page.page_width, page.page_height = width, height
    page.left_margin = page.right_margin = Length((width - TEXT_WIDTH) // 2)
    page.top_margin, page.bottom_margin, page.footer_distance = Mm(16), Mm(18), Mm(9)
    about.title, about.author, about.comments = xml_safe(title)[:255], xml_safe(author)[:255], ""
    about.created = about.modified = datetime.datetime.now(datetime.UTC)
    for name in (TABLE_TEXT, NOTE):
        document.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = document.styles[
            "Normal"
        ]
    for name, (size, before, after) in _STYLES.items():
        style = document.styles[name]
        for theme_font in style.element.xpath(".//w:rFonts | .//w:pBdr | .//w:rPr/w:spacing"):
            theme_font.getparent().remove(theme_font)
        style.font.name, style.font.size, style.font.italic = font, Pt(size), False
        style.font.bold, style.font.color.rgb = name in ("Title", "Heading 1"), RGBColor(0, 0, 0)
        spacing = style.paragraph_format
        spacing.space_before, spacing.space_after, spacing.line_spacing = Pt(before), Pt(after), 1
    return document


def clean(text: str) -> str:
    return breakable(xml_safe(text))


def add_field(paragraph: Paragraph, code: str, shown: str, bold: bool = False) -> None:
    """Add a field that Word keeps up to date, such as a table's number or the page's."""
    run = paragraph.add_run(shown)
    run.bold = bold
    field = OxmlElement("w:fldSimple", {qn("w:instr"): code})
    run.element.addprevious(field)
    field.append(run.element)


def write_caption(paragraph: Paragraph, kind: str, number: int, title: str) -> None:
    """Write “Table 2. Its title”, numbered so that Word can renumber and refer to it."""
    paragraph.style = CAPTION
    paragraph.add_run(f"{kind} ").bold = True
    add_field(paragraph, f"SEQ {kind} \\* ARABIC", str(number), bold=True)
    paragraph.add_run(". ").bold = True
    paragraph.add_run(clean(title))


def document_bytes(document: Document) -> bytes:
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()
