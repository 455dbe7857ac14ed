"""Makes `import gram` work in a checkout and in Bazel's runfiles, with the names that the wheel has.

This module replaces itself with the package. pyproject.toml says which folder holds each part of it.
"""

import os
import sys
import tomllib
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import module_from_spec, spec_from_file_location

ROOT = os.path.dirname(os.path.abspath(__file__))

with open(os.path.join(ROOT, "pyproject.toml"), "rb") as file:
    SETTINGS = tomllib.load(file)
FOLDERS: dict[str, str] = SETTINGS["tool"]["setuptools"]["package-dir"]


class CheckoutFinder:
    """Comes after Python's own finders, and supplies what installing the wheel would have."""

    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name in FOLDERS:
            return spec_from_file_location(name, os.path.join(ROOT, FOLDERS[name], "__init__.py"))
        if name == "gram._native":
            return spec_from_file_location(name, native_extension())
        if any(it.replace("-", "_").startswith(f"{name}>") for it in SETTINGS["project"]["dependencies"]):
            from gram.tools.build.toolchain import site_packages

            sys.path.append(str(site_packages()))
            return PathFinder.find_spec(name)
        return None


def native_extension() -> str:
    """The file of the C lexer. A checkout first rebuilds it if its sources changed."""
    from gram import checkout, locations

    if not locations.IS_CHECKOUT:
        return os.path.join(ROOT, FOLDERS["gram"], "_native.abi3.so")
    if checkout.NATIVE.is_stale():
        from gram.tools.build.outputs import update

        try:
            update(checkout.NATIVE)
        except SystemExit:
            raise ImportError("the C lexer is not built", name="gram._native") from None
    return str(checkout.NATIVE.folder / "_native.abi3.so")


def become_package() -> None:
    spec = CheckoutFinder.find_spec("gram")
    assert spec is not None and spec.loader is not None
    package = sys.modules["gram"] = module_from_spec(spec)
    # A folder of programs from another copy of the lexers may bring its own reference/ too.
    if programs := os.environ.get("GRAM_PROGRAMS"):
        package.__path__.append(os.path.abspath(programs))
    sys.meta_path.append(CheckoutFinder)
    spec.loader.exec_module(package)


become_package()
