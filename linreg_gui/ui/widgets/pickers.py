"""The file pickers, which remember the folder last used."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths, Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

Kinds = Mapping[str, Iterable[str]]  # a kind's name, and its suffixes with their dots


def pick_to_open(parent: QWidget, title: str, kinds: Kinds) -> Path | None:
    filters = ";;".join([*_filters(kinds), "All files (*)"])
    name, _ = QFileDialog.getOpenFileName(parent, title, str(_folder()), filters)
    return _remembered(Path(name)) if name else None


def pick_to_save(parent: QWidget, title: str, stem: str, kinds: Kinds) -> Path | None:
    """The path always ends in one of the kinds' suffixes."""
    filters = _filters(kinds)
    safe = re.sub(r'[<>:"/\\|?*\x00-\x1f]', "_", stem)[:100]
    name, chosen = QFileDialog.getSaveFileName(
        parent, title, str(_folder() / safe), ";;".join(filters)
    )
    if not name:
        return None
    path = Path(name)
    if path.suffix.lower() not in {
        each.lower() for suffixes in filters.values() for each in suffixes
    }:
        path = path.with_name(path.name + filters.get(chosen, next(iter(filters.values())))[0])
        question = f"“{path.name}” exists already. Replace it?"
        if path.exists() and ask(parent, question, "Replace") is None:
            return None
    return _remembered(path)


def ask(parent: QWidget, question: str, *answers: str) -> str | None:
    """One of the answers, or None for Cancel. The first is the default."""
    box = QMessageBox(QMessageBox.Icon.NoIcon, "Linreg", question, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    buttons = [box.addButton(each, QMessageBox.ButtonRole.AcceptRole) for each in answers]
    box.addButton(QMessageBox.StandardButton.Cancel)
    box.setDefaultButton(buttons[0])
    box.exec()
    box.deleteLater()
    pairs = zip(answers, buttons, strict=True)
    return next((answer for answer, each in pairs if each is box.clickedButton()), None)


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
