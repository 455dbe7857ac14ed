"""Makes `import gram` work in a checkout and in Bazel's runfiles, with the names that the wheel has.

This module replaces itself with the package in tools/, whose path also reaches reference/, conformance/ and fuzz/.
"""

import os
import sys
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import module_from_spec, spec_from_file_location

ROOT = os.path.dirname(os.path.abspath(__file__))


class OnDemandFinder:
    """Comes after Python's own finders, and supplies what installing the wheel would have."""

    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name == "gram._native":
            from gram.locations import native_extension

            try:
                return spec_from_file_location(name, native_extension())
            except SystemExit:
                raise ImportError("the C lexer is not built", name=name) from None
        if name in ("jinja2", "rich", "tomli_w"):
            from gram.tools.build.toolchain import site_packages

            sys.path.append(str(site_packages()))
            return PathFinder.find_spec(name)
        return None


def become_package() -> None:
    tools = os.path.join(ROOT, "tools")
    # A folder of programs from another copy of the lexers may bring its own reference/ too.
    programs = os.environ.get("GRAM_PROGRAMS")
    folders = [os.path.abspath(programs), tools, ROOT] if programs else [tools, ROOT]
    spec = spec_from_file_location("gram", os.path.join(tools, "__init__.py"), submodule_search_locations=folders)
    assert spec is not None and spec.loader is not None
    sys.modules["gram"] = module_from_spec(spec)
    sys.meta_path.append(OnDemandFinder)
    spec.loader.exec_module(sys.modules["gram"])


become_package()
