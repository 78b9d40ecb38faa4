<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-linreg-project">
    <comment>Linreg project</comment>
    <icon name="linreg"/>
    <glob pattern="*.linreg"/>
  </mime-type>
</mime-info>
