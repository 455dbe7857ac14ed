"""Tests of the set-up steps, the staleness check, the test count and the wheel's format."""

import base64
import csv
import hashlib
import os
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest

from gram import checkout, locations
from gram.install import shell
from gram.tools.build import bazel, debian, outputs, testing, toolchain, wheel

INSTALLER = Path(__file__).with_name("install_debian.sh")


def write_program(path, body):
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)


@pytest.fixture
def install(tmp_path):
    """Runs the installer as an ordinary user with no terminal, on a PATH of stand-ins that log their calls."""
    log = tmp_path / "log"
    write_program(tmp_path / "id", "echo 1000")
    write_program(tmp_path / "apt-get", "exit 1")
    write_program(tmp_path / "sudo", f'echo "$@" >>"{log}"')

    def run(**environment):
        environment["PATH"] = str(tmp_path)
        result = subprocess.run([INSTALLER, "clang", "afl++"], env=environment, capture_output=True, text=True)
        return result.returncode, result.stderr, log.read_text() if log.exists() else ""

    return run


def test_sudo_needs_consent(install):
    assert install() == (2, "gram: packages are missing; run: sudo apt-get install clang afl++\n", "")


def test_consent_can_be_given_in_advance(install):
    status, _, log = install(GRAM_SUDO="yes")
    assert status == 0
    assert log.endswith("install --yes --no-install-recommends clang afl++\n")


def test_another_system_is_told_what_to_get(install, tmp_path):
    (tmp_path / "apt-get").unlink()
    assert install(GRAM_SUDO="yes") == (2, "gram: install what Debian calls: clang afl++\n", "")


def test_bazelisk_gets_the_pinned_bazel():
    assert (locations.IMPORT_ROOT / ".bazelversion").read_text().strip() == bazel.VERSION


@pytest.mark.parametrize("libraries", ["lib", "lib64"])
def test_afl_is_found_on_debian_and_on_fedora(tmp_path, monkeypatch, libraries):
    (tmp_path / "bin").mkdir()
    write_program(tmp_path / "bin/afl-fuzz", "")
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    assert debian.afl_runtime() is None
    (tmp_path / libraries / "afl").mkdir(parents=True)
    (tmp_path / libraries / "afl/libAFLDriver.a").touch()
    assert debian.afl_runtime() == tmp_path / libraries / "afl"


def test_condas_python_is_embedded_by_its_shared_library(tmp_path, monkeypatch):
    (tmp_path / "libpython3.14.so").touch()
    config = {"Py_ENABLE_SHARED": 0, "LDVERSION": "3.14", "LIBRARY": "libpython3.14.a"}
    monkeypatch.setattr("sysconfig.get_config_vars", lambda: config | {"LIBDIR": tmp_path, "LIBPL": tmp_path})
    assert toolchain.embed_flags() == [f"-L{tmp_path}", f"-Wl,-rpath,{tmp_path}", "-lpython3.14"]


def test_an_interrupted_install_starts_again_and_a_whole_one_is_kept(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))

    def interrupted(folder):
        (folder / "half").mkdir(parents=True)
        raise InterruptedError

    with pytest.raises(InterruptedError):
        shell.cached("tool", interrupted)
    assert not (shell.cached("tool", Path.mkdir) / "half").exists()
    assert shell.cached("tool", interrupted) == tmp_path / "gram" / "tool"


def test_outputs_are_rebuilt_only_when_a_source_changes(tmp_path, monkeypatch):
    (tmp_path / "lexer").mkdir()
    source = tmp_path / "lexer" / "scan.c"
    source.write_text("first")
    builds = []
    monkeypatch.setattr(checkout, "IMPORT_ROOT", tmp_path)
    monkeypatch.setattr(checkout, "CHECKOUT_STATE", tmp_path / ".gram")
    monkeypatch.setattr(checkout, "BUILD_SETTINGS", ())
    monkeypatch.setattr(outputs, "IS_CHECKOUT", True)
    monkeypatch.setattr(bazel, "build", lambda target: builds.append(target) or [source])
    group = checkout.Outputs("the lexer", "//lexer:all", ("lexer",))

    def built():
        outputs.update(group)
        return group.folder / "scan.c"

    with built().open() as in_use:
        (tmp_path / "lexer" / "scan_test.c").touch()
        built()
        assert len(builds) == 1

        source.write_text("second")
        os.utime(source, (0, 0))  # an older file is a change too
        assert built().read_text() == "second"
        assert in_use.read() == "first"

    shutil.rmtree(group.folder)
    assert built().exists()


PASSES, FAILS, SKIPS = "<testcase/>", "<testcase><failure/></testcase>", "<testcase><skipped/></testcase>"


@pytest.mark.parametrize(
    ("succeeded", "status", "cases", "total"),
    [
        (True, "PASSED", PASSES + PASSES + SKIPS, "2 passed, 0 failed"),
        (False, "FAILED", PASSES + FAILS + FAILS, "1 passed, 2 failed"),
        (False, "TIMEOUT", PASSES, "1 passed, 1 failed"),
        (False, "FAILED", "<testcase", "0 passed, 1 failed"),
        (False, "PASSED", PASSES, "1 passed, 1 failed"),  # another target did not build
    ],
)
def test_every_failure_is_counted(tmp_path, capsys, succeeded, status, cases, total):
    report = tmp_path / "a report.xml"
    report.write_text(f"<testsuite>{cases}</testsuite>")
    result = {"status": status, "testActionOutput": [{"name": "test.xml", "uri": report.as_uri()}]}
    events = [{"id": {"testResult": {"label": "//a:b"}}, "testResult": result}]
    assert testing.summarize(testing.read_results(succeeded, events)) == (0 if succeeded else 1)
    assert capsys.readouterr().out.splitlines()[-1] == total


def test_the_wheel_records_every_file_and_keeps_programs_executable(tmp_path, monkeypatch):
    (tmp_path / "README.md").write_text("# Gram")
    monkeypatch.setattr(wheel, "IMPORT_ROOT", tmp_path)
    wheel.write_wheel(tmp_path / "gram.whl", {"gram/a, b.sh": INSTALLER})

    with zipfile.ZipFile(tmp_path / "gram.whl") as archive:
        *rows, own_row = csv.reader(archive.read(f"{wheel.NAME}.dist-info/RECORD").decode().splitlines())
        assert [row[0] for row in (*rows, own_row)] == archive.namelist()
        for name, digest, _ in rows:
            recorded = base64.urlsafe_b64decode(digest.removeprefix("sha256=") + "=")
            assert recorded == hashlib.sha256(archive.read(name)).digest()
        assert archive.getinfo("gram/a, b.sh").external_attr >> 16 & 0o111
