"""Wrap one built binary in a wheel, which pip installs as the command driftvet.

usage: wheel.py BINARY GOOS GOARCH VERSION FOLDER, in the project's root, after extras.sh
"""

import base64
import hashlib
import re
import stat
import sys
import zipfile
from pathlib import Path

# The Linux binary is static, so it fits either C library. Go 1.26 needs macOS 12.
PLATFORMS = {
    ("linux", "amd64"): ["manylinux2014_x86_64", "manylinux_2_17_x86_64", "musllinux_1_1_x86_64"],
    ("linux", "arm64"): ["manylinux2014_aarch64", "manylinux_2_17_aarch64", "musllinux_1_1_aarch64"],
    ("darwin", "amd64"): ["macosx_12_0_x86_64"],
    ("darwin", "arm64"): ["macosx_12_0_arm64"],
    ("windows", "amd64"): ["win_amd64"],
    ("windows", "arm64"): ["win_arm64"],
}
LICENSES = [Path("LICENSE"), Path(".release/THIRD_PARTY_NOTICES")]


def python_version(version: str) -> str:
    """Spell a release's version as PEP 440 does: 1.2.0-rc.1 is 1.2.0rc1, and any other suffix a development build."""
    release, _, suffix = version.partition("-")
    if preview := re.fullmatch(r"(a|b|rc)(?:lpha|eta)?\.?(\d+)", suffix):
        return release + preview[1] + preview[2]
    return release + (".dev0+" + re.sub(r"[^a-z0-9]+", ".", suffix.lower()) if suffix else "")


def metadata(version: str) -> str:
    fields = [
        "Metadata-Version: 2.4",
        "Name: driftvet",
        f"Version: {version}",
        "Summary: A static analyzer for Ansible and Terraform that works out who owns each resource",
        "License-Expression: Apache-2.0",
        *(f"License-File: {file.name}" for file in LICENSES),
        "Description-Content-Type: text/markdown",
    ]
    return "\n".join(fields) + "\n\n" + Path("README.md").read_text(encoding="utf-8")


def record_line(name: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(content)}\n"


def write_wheel(binary: Path, platforms: list[str], version: str, folder: Path) -> None:
    command, info = f"driftvet-{version}.data/scripts/{binary.name}", f"driftvet-{version}.dist-info"
    tags = "".join(f"Tag: py3-none-{platform}\n" for platform in platforms)
    files = {
        command: binary.read_bytes(),
        **{f"{info}/licenses/{file.name}": file.read_bytes() for file in LICENSES},
        f"{info}/METADATA": metadata(version).encode(),
        f"{info}/WHEEL": f"Wheel-Version: 1.0\nGenerator: driftvet\nRoot-Is-Purelib: false\n{tags}".encode(),
    }
    files[f"{info}/RECORD"] = ("".join(record_line(*file) for file in files.items()) + f"{info}/RECORD,,\n").encode()
    with zipfile.ZipFile(folder / f"driftvet-{version}-py3-none-{'.'.join(platforms)}.whl", "w") as wheel:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)  # with a fixed date, so that a build can be repeated
            entry.create_system = 3  # Unix, or pip would ignore the mode
            entry.external_attr = (stat.S_IFREG | (0o755 if name == command else 0o644)) << 16
            wheel.writestr(entry, content, zipfile.ZIP_DEFLATED)


if __name__ == "__main__":
    binary, system, arch, version, folder = sys.argv[1:]
    write_wheel(Path(binary), PLATFORMS[system, arch], python_version(version), Path(folder))
