"""`--since REF`: builds a pair as it was at a git revision, in a temporary folder, and serves it as the baseline."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

from gram import language_file, locations
from gram.conformance import pairs_file
from gram.conformance.adapters import trust
from gram.conformance.execute.baseline import MODULE, Baseline, serving
from gram.conformance.execute.sandbox import DEFAULT_TIMEOUT
from gram.conformance.pair import OWN_LEXERS
from gram.conformance.pairs_file import FILE_NAME, PairSettings
from gram.conformance.trial import Setup, Trial
from gram.errors import GramError
from gram.language import Language
from gram.tools.cli import pairs
from gram.visible import visible

_SUBMODULE = "160000"  # Its mode in a git tree.


@contextmanager
def baseline_at(
    revision: str, settings: PairSettings, setups: Mapping[str, Setup]
) -> Iterator[tuple[Baseline, PairSettings]]:
    """Also gives the pair's settings of that time. `setups` are today's, by the name or path of their language."""
    top = Path(_git(settings.folder, "rev-parse", "--show-toplevel")).resolve()
    try:
        commit = _git(top, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
    except GramError:
        raise GramError(f"--since: git does not know {revision!r}; in a shallow clone, fetch it first") from None
    print(visible(f"Building the lexers as they were at {revision} ({commit[:10]})."), file=sys.stderr)
    with tempfile.TemporaryDirectory(prefix="gram-since-") as scratch, ExitStack() as running:
        tree = _Tree(top, Path(scratch, top.name))
        _check_out(top, commit, tree.old)
        old = _old_settings(settings, tree)
        pairs.build(old)
        variables = os.environ | {"PYTHONPATH": tree.moved(os.environ.get("PYTHONPATH", ""))}
        languages = dict(_old_languages(setups, settings, old, tree))
        is_gram = top == locations.IMPORT_ROOT.resolve() and any(impl in OWN_LEXERS for impl in old.pair.impls)
        python = _old_python(tree.old, revision, running) if is_gram else [locations.python(), "-P"]

        def serve(folder: Path, resources: ExitStack) -> Baseline:
            in_folder = variables | trust.variables_for(old.pair.impls, folder)
            address, key = resources.enter_context(serving(python, folder, in_folder))
            return Baseline(revision, address, key, settings.timeout or DEFAULT_TIMEOUT, old.pair.impls, languages)

        baseline, trial = serve(old.folder, running), Trial(next(iter(setups.values())), b"a")
        seen = baseline.ask(trial, evidence=True)
        _refuse_todays_files(seen.get("files", []), top)
        if not is_gram and not languages:
            with tree.hidden(old.folder), ExitStack() as briefly:
                _refuse_if_it_runs(serve(old.folder, briefly), trial, seen["outcomes"], top)
        yield baseline, old


class _Tree:
    """Today's working tree, and its copy at the revision."""

    def __init__(self, top: Path, old: Path) -> None:
        self.top, self.old = top, old

    def moved(self, text: str) -> str:
        """Points each absolute path into the repository at the copy."""
        return re.sub(rf"{re.escape(str(self.top))}(?![\w.+-])", lambda _: str(self.old), text)

    @contextmanager
    def hidden(self, folder: Path) -> Iterator[None]:
        """For a moment, the copy holds nothing but an empty `folder`."""
        aside = self.old.rename(self.old.with_name(f"{self.old.name}.aside"))
        folder.mkdir(parents=True)
        try:
            yield
        finally:
            shutil.rmtree(self.old)
            aside.rename(self.old)


def _old_settings(settings: PairSettings, tree: _Tree) -> PairSettings:
    """The lexers and the build are those that gram-pairs.toml named then. The options are today's."""
    folder = Path(tree.moved(str(settings.folder.resolve())))
    folder.mkdir(parents=True, exist_ok=True)
    named = pairs_file.read(folder / FILE_NAME) if settings.name and (folder / FILE_NAME).exists() else {}
    then = named.get(settings.name, replace(settings, causes=()))
    reference, candidate, build = (it and tree.moved(it) for it in (then.reference, then.candidate, then.build))
    return replace(then, folder=folder, reference=reference, candidate=candidate, build=build)


def _old_languages(
    setups: Mapping[str, Setup], settings: PairSettings, old: PairSettings, tree: _Tree
) -> Iterator[tuple[str, Language]]:
    """Gram's own lexers read the language file as it was."""
    for name, setup in setups.items():
        name = old.language if name == settings.language else name
        if name not in language_file.SHIPPED and any(impl in OWN_LEXERS for impl in setup.pair.impls):
            path = Path(tree.moved(str(Path(name).resolve())))
            if path.is_relative_to(tree.old):
                yield setup.folder, language_file.load(path)


def _old_python(checkout: Path, revision: str, running: ExitStack) -> Sequence[str | Path]:
    """Sets up that revision of Gram itself."""
    if not (checkout / MODULE.removeprefix("gram.").replace(".", "/")).with_suffix(".py").exists():
        raise GramError(f"--since: the Gram of {revision} cannot serve as a baseline; name a later revision")
    launcher = checkout / "gram"
    running.callback(subprocess.call, [launcher, "bazel", "clean", "--expunge"], stderr=subprocess.DEVNULL)
    if subprocess.call([launcher, "compare", "json", os.devnull], stdout=subprocess.DEVNULL) > 1:
        raise GramError(f"--since: the Gram of {revision} cannot be built")
    return [launcher, "python"]


# If today's lexers stood in for the older ones, every difference would pass for old. Two checks see to it that they
# do not.


def _refuse_todays_files(loaded: list[str], top: Path) -> None:
    """As an editable install would cause. Packages and Gram itself may well lie in the repository."""
    gram = locations.IMPORT_ROOT.resolve()
    for path in (Path(name).resolve() for name in loaded):
        is_installed = any(part.endswith("-packages") for part in path.parts) or path.is_relative_to(sys.base_prefix)
        if path.is_relative_to(top) and not is_installed and not path.is_relative_to(gram):
            raise GramError(f"--since: the older lexers load today's {path}; have them find it from the pair's folder")


def _refuse_if_it_runs(without_files: Baseline, trial: Trial, outcomes: str, top: Path) -> None:
    """With the revision's files gone, the pair must fail to load, or give something else."""
    try:
        if without_files.ask(trial, evidence=True)["outcomes"] != outcomes:
            return
    except GramError:
        return
    raise GramError(f"--since: neither lexer needs a file of {top}, so no revision of it has older ones")


def _check_out(repository: Path, commit: str, folder: Path) -> None:
    """Leaves the repository, its index and its list of worktrees as they are."""
    folder.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        index = {"GIT_INDEX_FILE": f"{scratch}/index"}
        _git(repository, "read-tree", commit, **index)
        _git(repository, "checkout-index", "--all", f"--prefix={folder}/", **index)
    for entry in _git(repository, "ls-tree", "-r", "-z", commit).split("\0"):
        facts, _, name = entry.partition("\t")
        if facts.startswith(_SUBMODULE) and (repository / name / ".git").exists():
            _check_out(repository / name, facts.split()[2], folder / name)


def _git(folder: Path, *arguments: str, **variables: str) -> str:
    result = subprocess.run(["git", *arguments], cwd=folder, env=os.environ | variables, capture_output=True)
    if result.returncode:
        raise GramError(f"--since: git {arguments[0]} failed: {os.fsdecode(result.stderr).strip()}")
    return os.fsdecode(result.stdout).removesuffix("\n")
