"""The file pickers, which remember the folder last used."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths, Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

Kinds = Mapping[str, Iterable[str]]  # a kind's name, and its suffixes with their dots

# Endings that are meant as a format, unlike that of "run 1.2" or "fit.final".
_FILE_TYPES = {
    *("bmp", "emf", "eps", "gif", "jpeg", "jpg", "png", "svg", "tif", "tiff", "webp"),
    *("doc", "docx", "htm", "html", "md", "odt", "pdf", "pptx", "rtf", "tex", "txt"),
    *("csv", "dta", "ods", "parquet", "sav", "tsv", "xls", "xlsm", "xlsx"),
    *("ipynb", "json", "linreg", "py", "r", "rmd"),
}


def pick_to_open(parent: QWidget, title: str, kinds: Kinds) -> Path | None:
    filters = ";;".join([*_filters(kinds), "All files (*)"])
    name, _ = QFileDialog.getOpenFileName(parent, title, str(_folder()), filters)
    return _remembered(Path(name)) if name else None


def pick_folder(parent: QWidget, title: str) -> Path | None:
    name = QFileDialog.getExistingDirectory(parent, title, str(_folder()))
    return _remembered(Path(name)) if name else None


def pick_to_save(parent: QWidget, title: str, stem: str, kinds: Kinds) -> Path | None:
    """Ask where to save. A typed ending decides the kind, and otherwise the chosen filter does."""
    filters = _filters(kinds)
    safe = re.sub(r'[<>:"/\\|?*\x00-\x1f]', "_", stem)[:100]
    name, chosen = QFileDialog.getSaveFileName(
        parent, title, str(_folder() / safe), ";;".join(filters)
    )
    if not name:
        return None
    path, offered = Path(name), [ending for endings in filters.values() for ending in endings]
    if path.suffix.lower() in map(str.lower, offered):
        return _remembered(path)
    ending = filters.get(chosen, offered)[0]
    if path.suffix[1:].lower() in _FILE_TYPES:
        question = f"This can be saved as {', '.join(offered)}, but not as {path.suffix}."
        if ask(parent, question, f"Save as {ending}") is None:
            return None
        path = path.with_suffix(ending)
    else:
        path = path.with_name(path.name + ending)
    if path.exists() and not ask(parent, f"“{path.name}” exists already. Replace it?", "Replace"):
        return None
    return _remembered(path)


def ask(parent: QWidget, question: str, *answers: str) -> str | None:
    """Ask a question, and return the answer or None for Cancel. The first is the default."""
    box = QMessageBox(QMessageBox.Icon.NoIcon, "Linreg", question, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    buttons = [box.addButton(answer, QMessageBox.ButtonRole.AcceptRole) for answer in answers]
    box.addButton(QMessageBox.StandardButton.Cancel)
    box.setDefaultButton(buttons[0])
    box.exec()
    box.deleteLater()
    pairs = zip(answers, buttons, strict=True)
    return next((answer for answer, button in pairs if button is box.clickedButton()), None)


def _filters(kinds: Kinds) -> dict[str, list[str]]:
    return {
        f"{name} ({' '.join('*' + suffix for suffix in suffixes)})": list(suffixes)
        for name, suffixes in kinds.items()
    }


def _folder() -> Path:
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    return Path(str(QSettings().value("folder", documents)))


def _remembered(path: Path) -> Path:
    QSettings().setValue("folder", str(path.parent))
    return path
