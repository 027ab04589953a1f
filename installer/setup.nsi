; The installer. installer/build gives VERSION, BUNDLE (the folder), KIB (its size) and SETUP.
Target amd64-unicode
!include MUI2.nsh
!include WinVer.nsh

!define KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\RamanPlate"
; All of the program but its uninstaller is in this folder.
!define PROGRAM "$INSTDIR\program"
!define WINDOW "-m ramanplate.main"

Name "RamanPlate ${VERSION}"
OutFile "${SETUP}"
SetCompressor /SOLID lzma
RequestExecutionLevel user
ManifestDPIAware true
InstallDir "$LOCALAPPDATA\Programs\RamanPlate"
InstallDirRegKey HKCU "${KEY}" InstallLocation

!define MUI_ICON "${BUNDLE}/ramanplate.ico"
!define MUI_UNICON "${BUNDLE}/ramanplate.ico"
!define MUI_WELCOMEPAGE_TEXT "This installs RamanPlate for you alone, in place of any earlier \
    version. It needs no administrator and no internet.$\n$\nYour projects and settings stay as they are."
!define MUI_FINISHPAGE_RUN
!define MUI_FINISHPAGE_RUN_FUNCTION Start
!define MUI_UNCONFIRMPAGE_TEXT_TOP "This removes RamanPlate. Your projects and settings stay."
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; A plate may be being measured, so a running program is never touched. Its DLL cannot be written.
!macro RemoveProgram
    ${DoWhile} ${FileExists} "${PROGRAM}\python311.dll"
        ClearErrors
        FileOpen $0 "${PROGRAM}\python311.dll" a
        ${IfNot} ${Errors}
            FileClose $0
            ${Break}
        ${EndIf}
        MessageBox MB_RETRYCANCEL "RamanPlate is running. Close it first." /SD IDCANCEL IDRETRY +2
        Abort "RamanPlate is running, and was left as it is."
    ${Loop}
    RMDir /r "${PROGRAM}\Lib"
    RMDir /r "${PROGRAM}\DLLs"
    RMDir /r "${PROGRAM}\licences"
    ; By name, in case a project was saved here.
    Delete "${PROGRAM}\bin\ramanplate.exe"
    Delete "${PROGRAM}\*.dll"
    Delete "${PROGRAM}\python*.exe"
    Delete "${PROGRAM}\python*._pth"
    Delete "${PROGRAM}\ramanplate.ico"
    RMDir "${PROGRAM}\bin"
    RMDir "${PROGRAM}"
!macroend

Function .onInit
    ${IfNot} ${AtLeastWin10}
        MessageBox MB_ICONSTOP "RamanPlate needs Windows 10 or later." /SD IDOK
        Abort
    ${EndIf}
FunctionEnd

Function Start
    Exec '"${PROGRAM}\pythonw.exe" ${WINDOW}'
FunctionEnd

Section
    !insertmacro RemoveProgram
    SetOutPath "${PROGRAM}"
    File /r "${BUNDLE}/*"
    WriteUninstaller "$INSTDIR\Uninstall.exe"

    SetOutPath "$DOCUMENTS" ; Where the shortcuts start.
    CreateShortcut "$SMPROGRAMS\RamanPlate.lnk" "${PROGRAM}\pythonw.exe" "${WINDOW}" \
        "${PROGRAM}\ramanplate.ico"
    CreateShortcut "$SMPROGRAMS\RamanPlate command line.lnk" "$SYSDIR\cmd.exe" \
        '/k set "PATH=${PROGRAM}\bin;%PATH%" && ramanplate --help'

    WriteRegStr HKCU "${KEY}" DisplayName "RamanPlate"
    WriteRegStr HKCU "${KEY}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${KEY}" DisplayIcon "${PROGRAM}\ramanplate.ico"
    WriteRegStr HKCU "${KEY}" InstallLocation "$INSTDIR"
    WriteRegStr HKCU "${KEY}" UninstallString '"$INSTDIR\Uninstall.exe"'
    WriteRegDWORD HKCU "${KEY}" EstimatedSize ${KIB}
    WriteRegDWORD HKCU "${KEY}" NoModify 1
    WriteRegDWORD HKCU "${KEY}" NoRepair 1
SectionEnd

Section Uninstall
    !insertmacro RemoveProgram
    Delete "$SMPROGRAMS\RamanPlate.lnk"
    Delete "$SMPROGRAMS\RamanPlate command line.lnk"
    Delete "$INSTDIR\Uninstall.exe"
    RMDir "$INSTDIR"
    DeleteRegKey HKCU "${KEY}"
SectionEnd
