<?xml version="1.0" encoding="UTF-8"?>
<schemalist>
  <schema id="org.runlens.Runlens" path="/org/runlens/Runlens/">
    <key name="window-size" type="(ii)">
      <default>(1280, 840)</default>
      <summary>Width and height of the window</summary>
    </key>
    <key name="maximized" type="b">
      <default>false</default>
      <summary>Whether the window is maximized</summary>
    </key>
    <key name="show-runs" type="b">
      <default>true</default>
      <summary>Whether the list of open files shows</summary>
    </key>
    <key name="show-details" type="b">
      <default>true</default>
      <summary>Whether the facts, tables and findings show under a figure</summary>
    </key>
    <key name="theme" type="s">
      <choices>
        <choice value="system"/>
        <choice value="light"/>
        <choice value="dark"/>
      </choices>
      <default>'system'</default>
      <summary>The look of the window</summary>
    </key>
    <key name="open-folder" type="ay">
      <default>b''</default>
      <summary>The folder that files were last opened from</summary>
    </key>
    <key name="save-folder" type="ay">
      <default>b''</default>
      <summary>The folder that was last saved to</summary>
    </key>
    <key name="recent" type="aaay">
      <default>[]</default>
      <summary>Paths that were opened together, the latest first</summary>
    </key>
    <key name="export-format" type="s">
      <choices>
        <choice value="pdf"/>
        <choice value="png"/>
        <choice value="svg"/>
        <choice value="eps"/>
      </choices>
      <default>'pdf'</default>
      <summary>Format of saved figures</summary>
    </key>
    <key name="export-size" type="s">
      <default>''</default>
      <summary>Size of saved figures, as for --size</summary>
    </key>
    <key name="export-dpi" type="s">
      <default>''</default>
      <summary>Resolution of saved figures, as for --dpi</summary>
    </key>
    <key name="export-font-size" type="s">
      <default>''</default>
      <summary>Font size of saved figures, as for --font-size</summary>
    </key>
    <key name="export-theme" type="s">
      <default>''</default>
      <summary>Theme of saved figures, as for --theme</summary>
    </key>
  </schema>
</schemalist>
