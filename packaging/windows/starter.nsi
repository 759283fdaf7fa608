; "Process Modeler.exe", which has the program's icon and starts it without a console.
!include common.nsh
!include FileFunc.nsh
Icon "${ICON}"
SilentInstall silent
CRCCheck off ; So that it can be signed.

Section
  ${GetParameters} $0
  ClearErrors
  ExecWait '"$EXEDIR\runtime\pythonw.exe" -m modeler $0' $1
  IfErrors 0 +3
    MessageBox MB_ICONSTOP "Process Modeler needs the runtime folder beside it. If it is in a zip file, extract all of that first."
    StrCpy $1 2
  SetErrorLevel $1
SectionEnd
