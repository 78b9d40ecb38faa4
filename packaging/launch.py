"""Where both frozen programs start. The program's name says which one this is."""

import multiprocessing
import os
import sys
from pathlib import Path

multiprocessing.freeze_support()  # statistics files are read in a child process

if sys.platform == "linux":
    # PyInstaller points this at the bundle, whose libraries would break a browser that we start.
    # Our own child processes must then set it afresh.
    os.environ["LD_LIBRARY_PATH"] = os.environ.pop("LD_LIBRARY_PATH_ORIG", "")
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"

if Path(sys.executable).stem.lower() == "linreg":
    from linreg_gui.cli.main import main
else:
    from linreg_gui.ui.startup.app import main

sys.exit(main())
