<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-pflow">
    <comment>Process model</comment>
    <sub-class-of type="application/json"/>
    <icon name="process-modeler"/>
    <glob pattern="*.pflow"/>
  </mime-type>
</mime-info>
