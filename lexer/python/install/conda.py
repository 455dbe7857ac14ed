"""Installs a pinned package of conda-forge, and what it depends on. As a script: conda.py SPEC PREFIX"""

import os
import platform
import sys
from pathlib import Path


def conda_prefix(package: str, version: str, sha256: str = "", python: str | Path = sys.executable) -> Path:
    """Where the package is installed. `sha256` is that of its file for x86-64, and `python` must have py-rattler."""
    from gram.install.shell import cached, run, say

    spec = f"{package}=={version}" + (f"[sha256={sha256}]" if sha256 and platform.machine() == "x86_64" else "")

    def create(prefix: Path) -> None:
        say(f"installing {package} {version}")
        run([python, "-I", __file__, spec, prefix], f"could not get {package} {version} from conda-forge")

    return cached(f"{package}-{version}", create)


if __name__ == "__main__":
    import asyncio

    import rattler

    spec, prefix = sys.argv[1:]
    records = asyncio.run(rattler.solve(["conda-forge"], [spec], virtual_packages=rattler.VirtualPackage.detect()))
    asyncio.run(rattler.install(records, target_prefix=prefix, show_progress=False))
    os._exit(0)  # rattler's threads sometimes crash a Python that is shutting down
