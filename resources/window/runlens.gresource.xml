<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/runlens/Runlens">
    <file>window.ui</file>
    <file>welcome.ui</file>
    <file>export-dialog.ui</file>
    <file>shortcuts.ui</file>
    <file alias="gtk/menus.ui">menus.ui</file>
    <file alias="style.css">window/style.css</file>
    <file alias="icons/scalable/apps/org.runlens.Runlens.svg">icons/hicolor/scalable/apps/org.runlens.Runlens.svg</file>
  </gresource>
</gresources>
