# The test bed of .ci/windows: what Wine 8 and the tests need beside the installed program.
bed=$PWD/build/windows
export WINEPREFIX=$bed/prefix WINEDEBUG=-all LC_ALL=C.UTF-8
export WINEDLLOVERRIDES="mscoree,mshtml=;winedbg.exe=d;winemenubuilder.exe=d;ucrtbase,mscms=n,b"
# The bundle's C++ runtime, as on Windows. With Wine's, Micro-Manager's demo stage can hang.
WINEDLLOVERRIDES+=";msvcp140,msvcp140_1,msvcp140_2,msvcp140_atomic_wait,vcruntime140,vcruntime140_1=n,b"
app_data=$WINEPREFIX/drive_c/users/$(id -un)/AppData
program=$app_data/Local/Programs/RamanPlate/program
start_menu="$app_data/Roaming/Microsoft/Windows/Start Menu/Programs"

# Python under Wine needs pipes for its standard streams, and not files.
windows() { true | wine "$@" 2>&1 | cat; }
installed() { windows "$program/python.exe" "$@"; }

# A library of functions that do nothing: its path, then their names.
stub() {
    printf 'int %s(void) { return 0; }\n' "${@:2}" | x86_64-w64-mingw32-gcc -shared -x c -o "$1" -
}

make_prefix() {
    rm -rf "$bed"
    mkdir -p "$bed/screenshots"
    # Without a home of its own, Wine would link Documents to the developer's.
    HOME=$bed windows wineboot --init
    windows winecfg -v win10
    local system=$WINEPREFIX/drive_c/windows/system32
    x86_64-w64-mingw32-gcc -shared -x c -o "$system/bcryptprimitives.dll" - -ladvapi32 <<'C'
unsigned char SystemFunction036(void *buffer, unsigned long length);
int ProcessPrng(void *buffer, unsigned long long length) { return SystemFunction036(buffer, length); }
C
    stub "$system/icuuc.dll" UCNV_{FROM,TO}_U_CALLBACK_SUBSTITUTE ucnv_{open,close,reset} \
        ucnv_{getMaxCharSize,getName,getStandardName,getAvailableName,countAvailable} \
        ucnv_{get,set}{To,From}UCallBack ucnv_cb{To,From}UWriteUChars \
        ucnv_{to,from}Unicode ucnv_{to,from}UCountPending
}

add_test_bed() {
    stub "$program/mscms.dll" CloseColorProfile GetColorProfileFromHandle OpenColorProfileW \
        WcsCreateIccProfile
    cp build/installer/python/ucrtbase.dll "$program"
    grep -oP '"\K(hypothesis|mm-test|neuroCombat|openpyxl|pypdf|pytest)[^"]*[=<][^"]*' pyproject.toml |
        bash .ci/uv pip install --quiet --python-platform x86_64-pc-windows-msvc \
            --python-version 3.11 --target "$bed/tools" -r -
    # The installed Python ignores PYTHONPATH. These come after its own packages.
    printf 'Z:%s\n' "$bed/tools" "$PWD/tests" "$PWD/tests/support/fake_wasatch" \
        >"$program/Lib/site-packages/tests.pth"
}
