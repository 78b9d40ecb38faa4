"""The window. The only package that uses Qt."""

from linreg_gui.ui.overrides import guard_overrides

guard_overrides()
