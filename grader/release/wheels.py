"""Builds wheels from the installed files, so that a release needs neither a checkout nor a network."""

import base64
import hashlib
import io
import zipfile
from importlib import metadata

from grader import __version__
from grader.answers import whole_public_key
from grader.installation import COURSE_SETTINGS, ROOT, SHIPPED_KEY, package_files
from grader.lab.points import with_pdf_decided
from grader.result import to_json
from grader.settings import Settings

WHEEL_NAME = f"lab6_grader-{__version__}-py3-none-any.whl"


def student_wheel(settings: Settings) -> bytes:
    """The grader with a public key, and without the reference."""
    key = {
        (SHIPPED_KEY / part).relative_to(ROOT).as_posix(): data for part, data in whole_public_key().items()
    }
    return _wheel(["grader", "student_template"], settings, key)


def instructor_wheel(settings: Settings) -> bytes:
    return _wheel(["grader", "student_template", "reference"], settings, {})


def _wheel(packages: list[str], settings: Settings, more: dict[str, bytes]) -> bytes:
    files = {
        path.relative_to(ROOT).as_posix(): path.read_bytes()
        for name in packages
        for path in package_files(name)
    }
    # Due dates and extensions name students, and stay out.
    course: dict[str, object] = {
        "limits": settings.limits,
        "tolerances": settings.tolerances,
        "points": settings.points,
    }
    # The kit has no hand-marked items, so it is told when they have taken the PDF's place.
    course["parts"] = (
        with_pdf_decided(settings, has_pdf=True).parts if settings.hand_marked else settings.parts
    )
    files |= more | {COURSE_SETTINGS.relative_to(ROOT).as_posix(): to_json(course)}
    installed = metadata.distribution("lab6-grader")
    headers = ["Metadata-Version: 2.1", "Name: lab6-grader", f"Version: {__version__}", "License: MIT"]
    for name in ("Summary", "Requires-Python", "Provides-Extra", "Requires-Dist"):
        headers += [f"{name}: {value}" for value in installed.metadata.get_all(name) or []]
    info = f"lab6_grader-{__version__}.dist-info"
    files[f"{info}/METADATA"] = "".join(f"{line}\n" for line in headers).encode()
    files[f"{info}/licenses/LICENSE"] = (installed.read_text("licenses/LICENSE") or "").encode()
    files[f"{info}/entry_points.txt"] = (installed.read_text("entry_points.txt") or "").encode()
    files[f"{info}/WHEEL"] = (
        b"Wheel-Version: 1.0\nGenerator: lab6-grader\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
    )
    record = [f"{name},sha256={_hash(data)},{len(data)}\n" for name, data in files.items()]
    files[f"{info}/RECORD"] = "".join([*record, f"{info}/RECORD,,\n"]).encode()
    return zipped(files)


def _hash(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()


def zipped(files: dict[str, bytes]) -> bytes:
    """The same files give the same bytes. A script is marked executable."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            member = zipfile.ZipInfo(name)
            member.external_attr = (0o100755 if data.startswith(b"#!") else 0o100644) << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
