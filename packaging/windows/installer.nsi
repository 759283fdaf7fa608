; Installs the portable folder for the current user, with a Start menu entry and the .pflow file type.
; /S installs without questions, and /D=FOLDER, last and without quotes, says where.
!include common.nsh
!include LogicLib.nsh
!include MUI2.nsh

!define PROGRAM "$INSTDIR\Process Modeler.exe"
!define FILE_TYPE "ProcessModeler.Model"
!define TYPE_KEY "Software\Classes\${FILE_TYPE}"
!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\ProcessModeler"
!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "${PROGRAM}"

SetCompressor /SOLID zlib
BrandingText "Process Modeler ${VERSION}"
InstallDir "$LOCALAPPDATA\Programs\Process Modeler"
InstallDirRegKey HKCU "${UNINSTALL_KEY}" InstallLocation

!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Removes our runtime, in which a module of an earlier version could hide a new one. Users' files stay.
!macro RemoveRuntime
  ${If} ${FileExists} "$INSTDIR\runtime\standalone"
    ${Do}
      ClearErrors
      Delete "$INSTDIR\runtime\vcruntime140.dll" ; This fails while the program runs.
      ${IfNot} ${Errors}
        ${Break}
      ${EndIf}
      ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "Process Modeler is running. Save your work and close it." /SD IDCANCEL IDRETRY`
        Abort "Nothing was changed."
      ${EndIf}
    ${Loop}
    RMDir /r "$INSTDIR\runtime"
  ${EndIf}
!macroend

!macro AnnounceFileTypes
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

Section
  ${If} ${FileExists} "$INSTDIR\runtime\*.*"
  ${AndIfNot} ${FileExists} "$INSTDIR\runtime\standalone"
    MessageBox MB_ICONSTOP "$INSTDIR has a runtime folder of another program. Choose another folder." /SD IDOK
    Abort "Nothing was changed."
  ${EndIf}
  !insertmacro RemoveRuntime
  SetOutPath "$INSTDIR\runtime"
  File "${FOLDER}/runtime/standalone" ; First, so that an installation that was cut short can be made again.
  SetOutPath "$INSTDIR"
  File /r "${FOLDER}/*"
  WriteUninstaller "$INSTDIR\Uninstall.exe"
  CreateShortcut "$SMPROGRAMS\Process Modeler.lnk" "${PROGRAM}"

  WriteRegStr HKCU "Software\Classes\.pflow" "" "${FILE_TYPE}"
  WriteRegStr HKCU "${TYPE_KEY}" "" "Process model"
  WriteRegStr HKCU "${TYPE_KEY}\DefaultIcon" "" "${PROGRAM},0"
  WriteRegStr HKCU "${TYPE_KEY}\shell\open\command" "" '"${PROGRAM}" open "%1"'
  !insertmacro AnnounceFileTypes

  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayName "Process Modeler"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayIcon "${PROGRAM}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${UNINSTALL_KEY}" UninstallString '"$INSTDIR\Uninstall.exe"'
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoModify 1
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoRepair 1
SectionEnd

Section Uninstall
  !insertmacro RemoveRuntime
  Delete "${PROGRAM}"
  Delete "$INSTDIR\modeler.exe"
  Delete "$INSTDIR\LICENSE.txt"
  Delete "$INSTDIR\Uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\Process Modeler.lnk"
  ReadRegStr $0 HKCU "Software\Classes\.pflow" ""
  ${If} $0 == "${FILE_TYPE}"
    DeleteRegKey HKCU "Software\Classes\.pflow"
  ${EndIf}
  DeleteRegKey HKCU "${TYPE_KEY}"
  DeleteRegKey HKCU "${UNINSTALL_KEY}"
  !insertmacro AnnounceFileTypes
SectionEnd
