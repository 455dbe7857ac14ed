"""What pyproject.toml cannot say: which files a wheel holds, and which C files make the lexer."""

import os
import shutil
import tempfile
from concurrent.futures import ThreadPoolExecutor
from glob import glob
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.command.build_py import build_py

# gram/_data is a Bazel workspace. Exports copy from it, and the harnesses are built from it when they are first needed.
WORKSPACE_FILES = (".bazelrc", ".bazelversion", "BUILD.bazel", "WORKSPACE", "gram", "gram.py", "pyproject.toml")
WORKSPACE_FOLDERS = ("conformance", "fuzz", "lexer", "reference", "tools")
LEFT_OUT = shutil.ignore_patterns(".*", "__pycache__", "*.so", "*_test.*", "conftest.py", "testdata", "bench", "faults")


class CopyPackage(build_py):
    def run(self) -> None:
        if self.editable_mode:
            return
        for package, folder in self.package_dir.items():
            shutil.copytree(folder, Path(self.build_lib, *package.split(".")), ignore=LEFT_OUT)
        workspace = Path(self.build_lib, "gram", "_data")
        shutil.copytree("corpus", workspace / "corpus")
        for folder in WORKSPACE_FOLDERS:
            shutil.copytree(folder, workspace / folder, ignore=LEFT_OUT)
        for file in WORKSPACE_FILES:
            shutil.copy(file, workspace)


class CompileInParallel(build_ext):
    """setuptools compiles the files of one extension one after another."""

    def build_extension(self, extension: Extension) -> None:
        compile_files = self.compiler.compile

        def compile_each(sources: list[str], **options: object) -> list[str]:
            with ThreadPoolExecutor(os.cpu_count()) as pool:
                return list(pool.map(lambda source: compile_files([source], **options)[0], sources))

        self.compiler.compile = compile_each
        super().build_extension(extension)


c_files = [file for folder in ("runtime", "compiler", "python") for file in Path("lexer", folder).rglob("*.c")]
lexer = Extension(
    "gram._native",
    sorted(str(file) for file in c_files if not file.stem.endswith("_test") and "testdata" not in file.parts),
    include_dirs=["lexer/compiler", *glob("lexer/runtime/*/")],
    extra_compile_args=["-std=c11", "-O2", "-g0", "-fvisibility=hidden"],
    py_limited_api=True,
)

# A folder that an earlier build left would bring files that have since been deleted.
with tempfile.TemporaryDirectory() as scratch:
    setup(
        packages=["gram"],
        ext_modules=[lexer],
        cmdclass={"build_py": CopyPackage, "build_ext": CompileInParallel},
        options={"build": {"build_base": scratch}, "bdist_wheel": {"py_limited_api": "cp311"}},
    )
