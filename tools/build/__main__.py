"""The commands that only a checkout has. The launcher itself runs `./gram python` and `./gram bench`."""

import argparse
import os
import sys
from pathlib import Path

from gram.install.shell import fail
from gram.locations import IMPORT_ROOT
from gram.tools.build import bazel, install_c, lint, testing, wheel


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./gram")
    commands = parser.add_subparsers(dest="command", required=True)

    def add(name: str, description: str, example: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, description=description, epilog=f"example: ./gram {name} {example}")

    add("test", "Runs every test and every linter.", "")
    linter = add("lint", "Runs the formatters, the linters and the type checker.", "--fix lexer/runtime")
    linter.add_argument("--fix", action="store_true", help="format the files, and apply the safe fixes")
    linter.add_argument("paths", nargs="*", type=Path, metavar="PATH", help="default: the whole checkout")
    packer = add("wheel", "Builds a wheel, harnesses included.", "dist")
    packer.add_argument("folder", nargs="?", type=Path, default=IMPORT_ROOT / "dist", help="default: dist")
    installer = add("install-c", "Installs libgram, its headers and gram.pc.", "~/.local")
    installer.add_argument("prefix", type=Path, metavar="PREFIX")
    return parser.parse_args()


def main() -> int:
    if sys.argv[1] == "bazel":
        if not Path.cwd().is_relative_to(IMPORT_ROOT.resolve()) and not Path("WORKSPACE").exists():
            os.chdir(IMPORT_ROOT)
        os.execvp("env", bazel.command(*sys.argv[2:]))
    arguments = parse_arguments()
    match arguments.command:
        case "test":
            return testing.summarize(testing.run_tests() + lint.run_linters([], fix=False))
        case "lint":
            return testing.summarize(lint.run_linters(arguments.paths, arguments.fix))
        case "wheel":
            print(arguments.folder / wheel.build_wheel(arguments.folder))
        case "install-c":
            install_c.install(arguments.prefix.absolute())
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except OSError as error:
        fail(str(error))
    except KeyboardInterrupt:
        sys.exit(130)
