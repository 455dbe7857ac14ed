"""Installs one conda-forge package where there is no micromamba. Usage: conda_install.py SPEC PREFIX"""

import asyncio
import os
import sys

from rattler import VirtualPackage, install, solve


async def main(spec: str, prefix: str) -> None:
    records = await solve(["conda-forge"], [spec], virtual_packages=VirtualPackage.detect())
    await install(records, target_prefix=prefix, show_progress=False)


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
    os._exit(0)  # rattler's threads sometimes crash a Python that is shutting down
