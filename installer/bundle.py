"""Puts together the folder that the installer installs. `installer/build` runs it.

In the folder that it is given, it makes `bundle` from `python` (conda-forge's) and `packages`.
"""

import compileall
import io
import json
import re
import shutil
import sys
import zipfile
from collections.abc import Iterable
from importlib.metadata import Distribution, distributions
from importlib.resources import files
from pathlib import Path
from py_compile import PycInvalidationMode

from PIL import Image
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

CHECKOUT = Path(__file__).parent.parent
# Windows 10 has its own C runtime. The libraries go beside the modules that load them.
PYTHON = {
    ".": [
        "python*.exe",
        "python*.dll",
        "zlib.dll",
        "vcruntime*.dll",
        "vcomp*.dll",
        "msvcp140*.dll",
        "DLLs",
        "Lib",
    ],
    "DLLs": [
        f"Library/bin/{name}*.dll"
        for name in ("ffi", "libbz2", "libcrypto", "libexpat", "liblzma", "libssl", "sqlite")
    ],
}
UNUSED_CONDA = {
    "ca-certificates",
    "packaging",
    "pip",
    "setuptools",
    "tk",
    "tzdata",
    "ucrt",
    "wheel",
}
UNUSED_PYTHON = [
    *(f"Lib/{name}" for name in ("test", "idlelib", "tkinter", "turtle*", "ensurepip", "lib2to3")),
    *("Lib/site-packages", "DLLs/_test*", "DLLs/_tkinter*", "DLLs/xx*", "**/__pycache__"),
]
# cvxopt and the font DarkGarden are GPL, and reportlab's other Type 1 fonts and pythonwin's MFC are
# proprietary. Nothing here is ever loaded.
UNUSED_PACKAGES = [
    *("cvxopt*", "reportlab/fonts/Dark*", "reportlab/fonts/*.[ap]f[mb]", "pythonwin"),
    *(
        "adodbapi",
        "isapi",
        "bin",
        "cpp",
        "misc",
        "share",
        "*.chm",
        "*.whl",
        "win32/Demos",
        "win32/test",
    ),
    *("pysptools/doc", "*/examples", "matplotlib/mpl-data/sample_data", "sklearn/datasets/images"),
    *("statsmodels/datasets/*/*.csv", "**/tests", "**/include", "**/direct_url.json"),
    *(f"**/*.{ending}" for ending in ("pyi", "pyx", "pxd", "tp", "lib", "a", "c", "cpp", "h")),
]
QT = ["Core", "Gui", "OpenGL", "OpenGLWidgets", "Svg", "Test", "Widgets"]
USED_OF_PYSIDE = [
    *("*.py", "support", "pyside6.abi3.dll", "msvcp*.dll", "vcruntime*.dll"),
    *(name for part in QT for name in (f"Qt{part}.pyd", f"Qt6{part}.dll")),
    *(f"plugins/*/q{name}.dll" for name in ("windows", "offscreen", "svg", "svgicon", "ico")),
]
# The command's launcher finds Python by this line, wherever the folder is put.
LAUNCHER_LINE = b"#!<launcher_dir>\\..\\python.exe\n"
LAUNCHER_SCRIPT = "import sys\nfrom ramanplate.main import main\nsys.exit(main())\n"
_LICENCE_FILE = re.compile("licen[cs]e|copying|notice", re.IGNORECASE)


def bundle(work: Path) -> None:
    """Make `work/bundle`."""
    target = work / "bundle"
    for folder, patterns in PYTHON.items():
        _copy(_matches(work / "python", patterns), target / folder)
    _remove(_matches(target, UNUSED_PYTHON))
    packages = (work / "packages").rename(target / "Lib" / "site-packages")
    _remove(_matches(packages, UNUSED_PACKAGES))
    _keep_only(packages / "PySide6", USED_OF_PYSIDE)
    # With this file, Python ignores every other Python on the computer, and their settings.
    (target / "python311._pth").write_text("DLLs\nLib\nimport site\n")
    _write_licences(target / "licences", packages, work / "python")
    _write_launcher(target / "bin" / "ramanplate.exe")
    _write_icon(target / "ramanplate.ico")
    # Unchecked, since an installer does not keep the times of files to the second.
    compileall.compile_dir(
        target / "Lib",
        ddir="Lib",
        quiet=2,
        workers=0,
        invalidation_mode=PycInvalidationMode.UNCHECKED_HASH,
    )


def _matches(folder: Path, patterns: Iterable[str]) -> list[Path]:
    return [path for pattern in patterns for path in folder.glob(pattern)]


def _copy(paths: Iterable[Path], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for path in paths:
        (shutil.copytree if path.is_dir() else shutil.copyfile)(path, folder / path.name)


def _remove(paths: Iterable[Path]) -> None:
    for path in paths:
        shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)


def _keep_only(folder: Path, patterns: Iterable[str]) -> None:
    kept = set(_matches(folder, patterns))
    everything = sorted(folder.rglob("*"), reverse=True)
    for path in (path for path in everything if not kept & {path, *path.parents}):
        if path.is_file() or not any(path.iterdir()):
            _remove([path])


def _write_licences(folder: Path, packages: Path, python: Path) -> None:
    """Each part's licences, and an index of them. Stops the build at one that is only GPL."""
    parts: dict[str, tuple[str, list[Path]]] = {}
    for each in distributions(path=[str(packages)]):
        texts = [packages / name for name in each.files or () if _LICENCE_FILE.search(str(name))]
        texts = [path for path in texts if path.is_file() and path.suffix != ".py"]
        parts[f"{each.name} {each.version}"] = _licence_of(each), texts
    for record in (json.loads(path.read_bytes()) for path in python.glob("conda-meta/*.json")):
        if record["name"] not in UNUSED_CONDA:
            found = Path(record["extracted_package_dir"], "info", "licenses").rglob("*")
            parts[f"{record['name']} {record['version']}"] = (
                record["license"],
                [each for each in found if each.is_file()],
            )
    launcher = Distribution.from_name("distlib")
    texts = [Path(str(name.locate())) for name in launcher.files or () if "LICENSE" in name.name]
    parts[f"distlib {launcher.version}"] = _licence_of(launcher), texts
    index = [(CHECKOUT / "installer" / "licences.txt").read_text("utf-8")]
    for name, (licence, texts) in sorted(parts.items(), key=lambda part: part[0].lower()):
        if re.search(r"(?<!L)GPL|Proprietary", licence) and "LGPL" not in licence:
            raise SystemExit(f"{name} is under {licence}, and must not be bundled.")
        index.append(f"{name}: {licence}")
        for number, text in enumerate(texts):
            (folder / name).mkdir(parents=True, exist_ok=True)
            shutil.copyfile(text, folder / name / f"{number + 1} {text.name}")
    # The wheels of Qt and Micro-Manager lack these. The LGPL's third version builds on the GPL's.
    _copy(_matches(Path("/usr/share/common-licenses"), ["LGPL-2.1", "LGPL-3", "GPL-3"]), folder)
    (folder / "index.txt").write_text("\n".join(index), "utf-8")


def _licence_of(package: Distribution) -> str:
    about = package.metadata
    listed = [each for each in about.get_all("Classifier", []) if each.startswith("License ::")]
    named = about.get_all("License-Expression") or [each.split(" :: ")[-1] for each in listed]
    return ", ".join(named or about.get_all("License", ["See its folder"])).splitlines()[0]


def _write_launcher(path: Path) -> None:
    """The command, made as pip makes one: distlib's launcher, a line, and a zipped script."""
    script = io.BytesIO()
    with zipfile.ZipFile(script, "w") as archive:
        archive.writestr("__main__.py", LAUNCHER_SCRIPT)
    path.parent.mkdir()
    launcher = (files("distlib") / "t64.exe").read_bytes()
    path.write_bytes(launcher + LAUNCHER_LINE + script.getvalue())


def _write_icon(path: Path) -> None:
    reader = QImageReader(str(CHECKOUT / "resources" / "icon.svg"))
    reader.setScaledSize(QSize(256, 256))
    Image.fromqimage(reader.read()).save(path)  # With each size that Windows asks for.


if __name__ == "__main__":
    bundle(Path(sys.argv[1]))
