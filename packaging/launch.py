"""Where both frozen programs start. The program's name says which one this is."""

import os
import sys
from pathlib import Path

# PyInstaller points this at the bundle, whose libraries would break a browser that we start.
if sys.platform == "linux":
    os.environ["LD_LIBRARY_PATH"] = os.environ.pop("LD_LIBRARY_PATH_ORIG", "")

if Path(sys.executable).stem.lower() == "linreg":
    from linreg_gui.cli.main import main
else:
    from linreg_gui.ui.app import main

sys.exit(main())
