"""Drawing a `present.figure.Figure` with pyqtgraph."""
