; Installs for one user, with no administrator. The history is elsewhere, and is never touched.
; installer/build.py defines FILES, OUTPUT, VERSION and PYTHON_DLL.
Target amd64-unicode
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma

!include MUI2.nsh
!include WinVer.nsh

!define LISTING "Software\Microsoft\Windows\CurrentVersion\Uninstall\speedref"
!define PYTHONW "$INSTDIR\python\pythonw.exe"
!define ARGUMENTS "-I -m speedref.desktop"

Name "speedref"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\speedref"
BrandingText "speedref ${VERSION}"

!define MUI_ICON "${FILES}/speedref.ico"
!define MUI_UNICON "${FILES}/speedref.ico"
!define MUI_WELCOMEPAGE_TEXT "speedref is a camera referee for the card game Speed.$\n$\nIt is free software, and never uses the internet. If you have it already, your games are kept."
!define MUI_FINISHPAGE_RUN "${PYTHONW}"
!define MUI_FINISHPAGE_RUN_PARAMETERS "${ARGUMENTS}"
!define MUI_FINISHPAGE_RUN_TEXT "Open speedref"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "speedref will be removed. Your games stay on this computer."
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Windows lets nobody write to a DLL that is in use, which tells whether speedref is running.
!macro RemoveProgram
  look:
    IfFileExists "$INSTDIR\python\${PYTHON_DLL}" 0 stopped
    ClearErrors
    FileOpen $0 "$INSTDIR\python\${PYTHON_DLL}" a
    IfErrors running
    FileClose $0
    Goto stopped
  running:
    MessageBox MB_RETRYCANCEL "speedref is running. Open it, choose Quit at the top of its page, and then Retry." /SD IDCANCEL IDRETRY look
    Abort
  stopped:
    ; A folder that the user chose may have a "python" of its own.
    IfFileExists "$INSTDIR\speedref.cmd" 0 removed
    RMDir /r "$INSTDIR\python"
    RMDir /r "$INSTDIR\licences"
  removed:
!macroend

!macro Icon FOLDER
  CreateShortcut "${FOLDER}\speedref.lnk" "${PYTHONW}" "${ARGUMENTS}" "$INSTDIR\speedref.ico"
!macroend

Function .onInit
  ${IfNot} ${AtLeastWin10}
    MessageBox MB_ICONSTOP "speedref needs Windows 10 or later." /SD IDOK
    Abort
  ${EndIf}
FunctionEnd

Section Install
  !insertmacro RemoveProgram
  SetOutPath "$INSTDIR"
  File /r "${FILES}/*"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  !insertmacro Icon "$SMPROGRAMS"
  !insertmacro Icon "$DESKTOP"
  WriteRegStr HKCU "${LISTING}" DisplayName "speedref"
  WriteRegStr HKCU "${LISTING}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${LISTING}" DisplayIcon "$INSTDIR\speedref.ico"
  WriteRegStr HKCU "${LISTING}" UninstallString '"$INSTDIR\uninstall.exe"'
SectionEnd

Section Uninstall
  !insertmacro RemoveProgram
  Delete "$SMPROGRAMS\speedref.lnk"
  Delete "$DESKTOP\speedref.lnk"
  Delete "$INSTDIR\speedref.cmd"
  Delete "$INSTDIR\speedref.ico"
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  DeleteRegKey HKCU "${LISTING}"
SectionEnd
