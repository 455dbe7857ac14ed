"""The nightly workflow's merge step, against a local repository and a stand-in for `gh`."""

import os
import subprocess
import sys

import pytest

from gram import locations
from gram.conformance.store.corpus import Corpus

BRANCH = "nightly/new-cases"
GRAM = f"""#!/bin/sh
exec '{sys.executable}' -P -m gram.tools.cli "$@"
"""
GH = """#!/bin/sh
case $2 in
list) if grep -qs '^pr create' "$HOME/gh.log"; then echo 7; fi ;;
*) echo "$@" >>"$HOME/gh.log" ;;
esac
"""


@pytest.fixture
def shell(tmp_path):
    """Runs a command in a clone whose origin is a folder, and gives its output."""
    (tmp_path / "bin").mkdir()
    (tmp_path / "clone").mkdir()
    for path, script in ((tmp_path / "bin/gh", GH), (tmp_path / "clone/gram", GRAM)):
        path.write_text(script)
        path.chmod(0o755)
    (tmp_path / ".gitconfig").write_text("[user]\nname = Test\nemail = test@example.invalid\n")
    environment = {key: value for key, value in os.environ.items() if not key.startswith("GIT_")}
    environment |= {"HOME": str(tmp_path), "PATH": f"{tmp_path}/bin:{os.environ['PATH']}"}

    def run(command):
        return subprocess.check_output(command, shell=True, cwd=tmp_path / "clone", env=environment, text=True)

    run("git init -q --bare ../origin && git init -q -b main && git remote add origin ../origin")
    with Corpus(tmp_path / "clone/corpus").editing():
        run("git add . && git commit -qm Start && git push -q origin main")
    return run


def test_nights_add_up_in_one_pull_request(shell, gram, divergence, tmp_path):
    def night(*sources):
        shards = [Corpus(tmp_path / f"shard-{source.decode()}") for source in sources]
        for shard, source in zip(shards, sources, strict=True):
            divergence(source, into=shard)
        return shell(f"sh '{locations.IMPORT_ROOT}/.ci/propose-cases' " + " ".join(f"'{it.root}'" for it in shards))

    def proposed():
        paths = shell(f"git -C ../origin ls-tree -r --name-only {BRANCH}").split()
        return sorted(shell(f"git -C ../origin show {BRANCH}:{path}") for path in paths if path.endswith(".in"))

    night(b"bug", b"bug", b"bug")
    assert proposed() == ["bug"]
    night(b"odd")
    assert proposed() == ["bug", "odd"]
    calls = [line.split()[:3] for line in (tmp_path / "gh.log").read_text().splitlines() if line.startswith("pr ")]
    assert calls == [["pr", "create", "--head"], ["pr", "edit", "7"]]

    # The pull request is squashed and its cases settled, but its branch stays behind.
    shell(f"git merge -q --squash origin/{BRANCH}")
    corpus = Corpus(tmp_path / "clone/corpus")
    first, second = (case.name for case in corpus.divergences())
    gram("triage", "accept", first, "--side", "reference", "--corpus", corpus.root)
    gram("triage", "known", second, "--reason", "on purpose", "--corpus", corpus.root)
    shell("git add . && git commit -qm Settle")
    assert "No new case." in night(b"bug", b"odd")
    assert shell("git status --short --branch") == "## main\n"
