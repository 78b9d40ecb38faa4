"""A model's short summary, as text for a console and as HTML for a notebook."""

from dataclasses import dataclass, replace
from html import escape

from linreg_gui.cli.terminal import table_text
from linreg_gui.present.table import Table

_MAX_LINES = 30


@dataclass(frozen=True)
class Summary:
    title: str
    figures: list[str]
    table: Table
    remarks: list[str]

    def text(self) -> str:
        table = table_text(self._short_table())
        return "\n".join([self.title, "   ".join(self.figures), "", table, *self.remarks])

    def html(self) -> str:
        table = self._short_table()
        lines = [[f"<th>{escape(field.heading)}</th>" for field in table.fields]]
        for row in range(len(table)):
            lines.append([f"<td>{escape(field.text(row))}</td>" for field in table.fields])
        body = "".join(f"<tr>{''.join(cells)}</tr>" for cells in lines)
        notes = "".join(f"<p>{escape(text)}</p>" for text in (table.note, *self.remarks) if text)
        head = f"<p><b>{escape(self.title)}</b><br>{escape(' · '.join(self.figures))}</p>"
        # These classes keep MathJax from taking a name with $ in it for mathematics.
        return (
            f'<div class="tex2jax_ignore mathjax_ignore">{head}<table>{body}</table>{notes}</div>'
        )

    def _short_table(self) -> Table:
        if len(self.table) <= _MAX_LINES:
            return self.table
        note = f"These are the first {_MAX_LINES} of {len(self.table):,}; tidy() has them all."
        return replace(self.table.head(_MAX_LINES), note=note)
