; The Windows installer. It installs for one user, so it needs no administrator.
; packaging/build runs it from the project's root, and defines VERSION and OUTPUT.

; Only some builds of NSIS can make a 64-bit installer. Either kind installs the same program.
!if /FileExists "${NSISDIR}/Stubs/lzma_solid-amd64-unicode"
  Target amd64-unicode
!else
  Target x86-unicode
!endif

Name "Linreg"
OutFile "${OUTPUT}"
BrandingText "Linreg ${VERSION}"
RequestExecutionLevel user
ManifestDPIAware true
SetCompressor /SOLID lzma

!include LogicLib.nsh
!include MUI2.nsh

!define ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Linreg"
!define FILE_TYPE "Linreg.Project"
!define PROGRAM "$INSTDIR\linreg-gui.exe"
!define UNINSTALLER "$INSTDIR\uninstall.exe"

InstallDir "$LOCALAPPDATA\Programs\Linreg"
InstallDirRegKey HKCU "${ENTRY}" "InstallLocation"

!define MUI_ICON "build\linreg\icon.ico"
!define MUI_UNICON "${MUI_ICON}"
!define MUI_FINISHPAGE_RUN "${PROGRAM}"
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

!macro AnnounceFileTypes
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)" ; SHCNE_ASSOCCHANGED
!macroend

; Windows will not open a running program for writing.
!macro RequireClosed
  ${DoWhile} ${FileExists} "${PROGRAM}"
    ClearErrors
    FileOpen $0 "${PROGRAM}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    MessageBox MB_RETRYCANCEL "Linreg is running. Close it, then choose Retry." /SD IDCANCEL IDRETRY +2
    Abort
  ${Loop}
!macroend

Section
  !insertmacro RequireClosed
  ; An earlier version's modules must not mix with these.
  ${If} ${FileExists} "${PROGRAM}"
    ExecWait '"${UNINSTALLER}" /S _?=$INSTDIR'
  ${EndIf}

  SetOutPath "$INSTDIR"
  File /r "build\frozen\linreg\*"
  WriteUninstaller "${UNINSTALLER}"
  SetOutPath "$DOCUMENTS" ; where the shortcut starts, and so where a first file is saved
  CreateShortcut "$SMPROGRAMS\Linreg.lnk" "${PROGRAM}"

  WriteRegStr HKCU "Software\Classes\.linreg" "" "${FILE_TYPE}"
  WriteRegStr HKCU "Software\Classes\${FILE_TYPE}" "" "Linreg project"
  WriteRegStr HKCU "Software\Classes\${FILE_TYPE}\DefaultIcon" "" "${PROGRAM},0"
  WriteRegStr HKCU "Software\Classes\${FILE_TYPE}\shell\open\command" "" '"${PROGRAM}" "%1"'
  !insertmacro AnnounceFileTypes

  WriteRegStr HKCU "${ENTRY}" "DisplayName" "Linreg"
  WriteRegStr HKCU "${ENTRY}" "DisplayVersion" "${VERSION}"
  WriteRegStr HKCU "${ENTRY}" "DisplayIcon" "${PROGRAM}"
  WriteRegStr HKCU "${ENTRY}" "InstallLocation" "$INSTDIR"
  WriteRegStr HKCU "${ENTRY}" "UninstallString" '"${UNINSTALLER}"'
  WriteRegStr HKCU "${ENTRY}" "QuietUninstallString" '"${UNINSTALLER}" /S'
  WriteRegDWORD HKCU "${ENTRY}" "NoModify" 1
  WriteRegDWORD HKCU "${ENTRY}" "NoRepair" 1
SectionEnd

Section Uninstall
  !insertmacro RequireClosed
  !include "build\frozen\remove.nsh"
  Delete "${UNINSTALLER}"
  RMDir "$INSTDIR" ; only if it is empty
  Delete "$SMPROGRAMS\Linreg.lnk"
  DeleteRegKey HKCU "Software\Classes\.linreg"
  DeleteRegKey HKCU "Software\Classes\${FILE_TYPE}"
  DeleteRegKey HKCU "${ENTRY}"
  !insertmacro AnnounceFileTypes
SectionEnd
