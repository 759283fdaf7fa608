; The Windows installer, for Inno Setup 6, which bundle.py runs. It is untested.

[Setup]
AppName=Process Modeler
AppVersion={#Version}
DefaultDirName={autopf}\Process Modeler
DisableProgramGroupPage=yes
PrivilegesRequired=lowest
ChangesAssociations=yes
SourceDir=..
OutputDir=dist
SetupIconFile=build\app.ico
UninstallDisplayIcon={app}\Process Modeler.exe

[InstallDelete]
; A module left by an earlier version could hide a new one.
Type: filesandordirs; Name: "{app}\_internal"

[Files]
Source: "dist\process-modeler\*"; DestDir: "{app}"; Flags: recursesubdirs ignoreversion

[Icons]
Name: "{autoprograms}\Process Modeler"; Filename: "{app}\Process Modeler.exe"

[Registry]
Root: HKA; Subkey: "Software\Classes\.pflow"; ValueType: string; ValueData: "ProcessModeler.Model"; Flags: uninsdeletevalue
Root: HKA; Subkey: "Software\Classes\ProcessModeler.Model"; ValueType: string; ValueData: "Process model"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\ProcessModeler.Model\DefaultIcon"; ValueType: string; ValueData: "{app}\Process Modeler.exe,0"
Root: HKA; Subkey: "Software\Classes\ProcessModeler.Model\shell\open\command"; ValueType: string; ValueData: """{app}\Process Modeler.exe"" open ""%1"""
