"""Installs one conda-forge package where there is no micromamba. Usage: conda_install.py SPEC PREFIX"""

import asyncio
import os
import sys

import rattler


async def main(spec: str, prefix: str) -> None:
    records = await rattler.solve(["conda-forge"], [spec], virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(records, target_prefix=prefix, show_progress=False)


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
    os._exit(0)  # rattler's threads sometimes crash a Python that is shutting down
