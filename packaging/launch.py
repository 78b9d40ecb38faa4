"""Where both frozen programs start. The program's name says which one this is."""

import os
import sys
from contextlib import suppress
from pathlib import Path

if sys.argv[1:4] == ["-P", "-m", "linreg_gui.data.read.stat_process"]:
    # Statistics files are read by a copy of this program, started as Python would be.
    from linreg_gui.data.read import stat_process

    with suppress(Exception):  # the parent tells of a failure, so no dialog may
        stat_process.main(*sys.argv[4:])
    sys.exit()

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
