"""Prepares .gram/ for the launcher: a thin virtual environment that sees the pinned packages and this checkout."""

import os
import shlex
import venv

from gram.install.shell import cache_folder, locked
from gram.locations import CHECKOUT_STATE as STATE
from gram.tools.build import toolchain


def set_up() -> None:
    pinned = toolchain.site_packages()
    folder, packages = STATE / "venv", STATE / "packages"
    with locked(folder):
        if packages.resolve() != pinned.resolve() or not (folder / "bin" / "python").exists():
            venv.create(folder, clear=True, symlinks=True)
            site = toolchain.site_packages(folder)
            # Relative paths let the checkout move.
            (site / "gram.pth").write_text("".join(f"{os.path.relpath(p, site)}\n" for p in (STATE.parent, packages)))
            packages.unlink(missing_ok=True)
            packages.symlink_to(pinned)
        (STATE / "bazelrc").write_text(shlex.join(["build", f"--disk_cache={cache_folder()}/bazel-results"]) + "\n")
        (STATE / "ready").write_text(os.environ.get("GRAM_PYTHON", "") + "\n")


if __name__ == "__main__":
    set_up()
