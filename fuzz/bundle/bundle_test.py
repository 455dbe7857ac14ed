"""The OSS-Fuzz bundle, moved to a read-only folder and run with an empty environment."""

import configparser
import os
import re
import shutil
import subprocess
import zipfile

import pytest

from gram.fuzz.faults.catalogue import built_programs
from gram.fuzz.harness import header
from gram.fuzz.harness.job import HARNESSES
from gram.language_file import SHIPPED

pytestmark = pytest.mark.skipif("BUNDLE" not in os.environ, reason="Bazel builds the bundle")


def stamps(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*")}


@pytest.fixture(scope="module")
def bundle(tmp_path_factory):
    """Its `differential_gram` holds the faulty copy of the lexers."""
    folder = shutil.copytree(os.environ["BUNDLE"], tmp_path_factory.mktemp("moved") / "out é")
    (folder / "differential_gram").unlink()
    shutil.copy(built_programs() / "differential_libfuzzer", folder / "differential_gram")
    subprocess.run(["chmod", "-R", "a-w", folder], check=True)
    before = stamps(folder)
    yield folder
    after = stamps(folder)
    subprocess.run(["chmod", "-R", "u+w", folder], check=True)
    shutil.rmtree(folder)
    assert after == before  # The superuser may write there all the same.


def run(program, folder, *arguments, **env):
    return subprocess.run([program, *arguments], env=env, cwd=folder, capture_output=True, text=True, errors="replace")


def test_each_target_has_its_files(bundle):
    targets = [path for path in bundle.iterdir() if path.is_file() and not path.suffix]
    assert len(targets) == sum(len(SHIPPED) if it.per_language else 1 for it in HARNESSES.values())
    for target in targets:
        options = configparser.ConfigParser()
        options.read(f"{target}.options")
        assert (bundle / options["libfuzzer"]["dict"]).stat().st_size > 0
        assert zipfile.ZipFile(f"{target}_seed_corpus.zip").namelist()


@pytest.mark.parametrize("target", ["consistency_c", "vector_json", "regex"])
def test_a_target_fuzzes_from_its_seeds(bundle, tmp_path, target):
    zipfile.ZipFile(bundle / f"{target}_seed_corpus.zip").extractall(tmp_path)
    result = run(
        bundle / target, tmp_path, "-runs=200", "-seed=1", "-print_funcs=0", f"-dict={bundle / target}.dict", "."
    )
    assert result.returncode == 0, result.stderr
    assert "Done 200 runs" in result.stderr


def test_python_comes_from_inside(bundle):
    loaded = subprocess.run(["ldd", bundle / "language"], capture_output=True, text=True, check=True).stdout
    assert all(str(bundle) in line for line in loaded.splitlines() if "libpython" in line)


def test_different_divergences_print_different_keys(bundle, tmp_path):
    def key_of(source):
        (tmp_path / "input").write_bytes(header.PLAIN + source.encode())
        result = run(bundle / "differential_gram", tmp_path, "input", GRAM_FAULTS="misread-lists")
        key = re.search(r"^Assertion failure: (.*)", result.stderr, re.MULTILINE)
        assert (result.returncode != 0) == bool(key), result.stderr
        return key and key[1]

    assert key_of("1 + 2") is None
    assert key_of("fn").startswith("divergence value:KEYWORD FuzzerHash=")
    assert key_of("1 × 2").startswith("divergence kind:SYMBOL/ERROR FuzzerHash=")
