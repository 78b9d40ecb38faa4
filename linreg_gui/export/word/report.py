"""A report as a Word document."""

import io

from docx.document import Document
from docx.enum.text import WD_TAB_ALIGNMENT
from docx.oxml import OxmlElement
from docx.shared import Emu, Pt
from docx.text.paragraph import Paragraph

from linreg_gui import progress
from linreg_gui.export.report.blocks import WIDE, Equation, Lead, Picture, Pictures, Points, Report
from linreg_gui.export.report.layout import Element, Heading, NumberedGrid, elements
from linreg_gui.export.word.document import (
    TEXT_WIDTH,
    add_field,
    clean,
    document_bytes,
    new_document,
    write_caption,
)
from linreg_gui.export.word.tables import add_grid
from linreg_gui.present.format import clipped


def word_bytes(report: Report, letter: bool) -> bytes:
    """Write the document, on A4 unless `letter`."""
    document = new_document(report.title, report.author, "Arial", letter)
    document.add_paragraph(clean(report.title), "Title")
    document.add_paragraph(clean(report.byline), "Subtitle")
    for element in elements(report):
        progress.check()
        _add(document, element)
    footer = document.sections[0].footer.paragraphs[0]
    stops = document.styles["Footer"].paragraph_format.tab_stops
    stops.clear_all()
    stops.add_tab_stop(TEXT_WIDTH, WD_TAB_ALIGNMENT.RIGHT)
    footer.add_run(f"{clean(clipped(report.title, 90))}\tPage ")
    add_field(footer, "PAGE", "1")
    return document_bytes(document)


def _add(document: Document, element: Element) -> None:
    match element:
        case Heading(text):
            document.add_heading(text)
        case Lead(text):
            run = document.add_paragraph().add_run(clean(text))
            run.bold, run.font.size = True, Pt(11)
        case Equation(text):
            document.add_paragraph().add_run(clean(text)).italic = True
        case Points(lead, items, ordered):
            document.add_paragraph(clean(lead)).paragraph_format.keep_with_next = True
            for number, item in enumerate(items, 1):
                # Word's own numbers would run on from one list to the next.
                text = f"{number}.\t{clean(item)}" if ordered else clean(item)
                document.add_paragraph(text, "List" if ordered else "List Bullet")
        case NumberedGrid(grid, number):
            add_grid(document, grid, number)
        case Pictures((picture,)):
            _add_picture(document.add_paragraph(), document.add_paragraph(), picture)
        case Pictures(pictures):
            row = document.add_table(1, len(pictures)).rows[0]
            row._tr.get_or_add_trPr().append(OxmlElement("w:cantSplit"))
            for cell, picture in zip(row.cells, pictures, strict=True):
                _add_picture(cell.paragraphs[0], cell.add_paragraph(), picture)
        case str(text):
            document.add_paragraph(clean(text))


def _add_picture(paragraph: Paragraph, caption: Paragraph, picture: Picture) -> None:
    is_wide = picture.size[0] == WIDE[0]
    width = TEXT_WIDTH if is_wide else Emu(TEXT_WIDTH // 2 - Pt(11))  # less a cell's margins
    shape = paragraph.add_run().add_picture(io.BytesIO(picture.png), width)
    shape._inline.docPr.set("descr", clean(picture.title))
    paragraph.paragraph_format.space_after = 0
    paragraph.paragraph_format.keep_with_next = is_wide
    write_caption(caption, "Figure", picture.number, f"{picture.title}. {picture.caption}".strip())
    caption.paragraph_format.space_before, caption.paragraph_format.space_after = Pt(2), Pt(8)
