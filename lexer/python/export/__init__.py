"""Exports: a folder of C files that lex one language and need nothing else, and the manifest that vouches for it."""

import hashlib
import json
import os
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from gram import files
from gram.errors import GramError
from gram.export.sources import ABI_VERSION, Options, sources
from gram.language import Language
from gram.sessions import Session

MANIFEST = "gram_lexer_manifest.json"

Manifest = dict[str, Any]


def export_session_tables(
    session: Session,
    directory: str | os.PathLike[str],
    *,
    prefix: str = "gram",
    runtime: bool = True,
    keep_case: bool = False,
    force: bool = False,
) -> Manifest:
    """Writes the session's language as C, and returns the manifest. The options are those of `gram export`."""
    options = Options(prefix=prefix, runtime=runtime, keep_case=keep_case)
    return export(session.portable_language, Path(directory), options, force=force)


def export(language: Language, folder: Path, options: Options, *, force: bool = False) -> Manifest:
    """Replaces or removes only files whose hash the earlier manifest has; `force` replaces others too.

    Files that are already right are not touched, so that a build does not take them for new.
    """
    contents = sources(language, options)
    manifest = _manifest(language, options, contents)
    contents[MANIFEST] = (json.dumps(manifest, indent=2) + "\n").encode()  # Last, so that it vouches for the rest.
    folder.mkdir(parents=True, exist_ok=True)
    with files.locked(folder):
        changed = {name: data for name, data in contents.items() if _hash_of_file(folder / name) != _hash(data)}
        earlier: Manifest = manifest | {"files": {}}
        try:
            if os.path.lexists(folder / MANIFEST):
                earlier = read_manifest(folder)
            _check_replaceable(folder, earlier, manifest, changed.keys() - {MANIFEST})
        except GramError as error:
            if not force:
                raise GramError(f"{error}; nothing was changed, and --force would replace it") from None
        files.write_together(folder, changed)
        for name, digest in earlier["files"].items():
            if name not in contents and _hash_of_file(folder / name) == digest:
                (folder / name).unlink()
    return manifest


def _check_replaceable(folder: Path, earlier: Manifest, new: Manifest, names: set[str]) -> None:
    was, now = (f"{it.get('language')!r} with the prefix {it['options'].get('prefix')!r}" for it in (earlier, new))
    if was != now:
        raise GramError(f"{folder} holds an export of {was}, not of {now}, and each needs a folder of its own")
    for path in (folder / name for name in sorted(names) if os.path.lexists(folder / name)):
        if path.name not in earlier["files"]:
            raise GramError(f"{path} is in the way, and no earlier export wrote it")
        if _hash_of_file(path) != earlier["files"][path.name]:
            raise GramError(f"{path} was edited since it was exported")


def check(language: Language, folder: Path, options: Options) -> list[str]:
    """Says what is wrong with an export, a line for each fault. It changes nothing."""
    manifest = read_manifest(folder)
    recorded = manifest["files"]
    faults = []
    for name, digest in recorded.items():
        found = _hash_of_file(folder / name)
        if found != digest:
            faults.append(f"{folder / name}: {'edited since it was exported' if found else 'missing'}")
    if manifest.get("content_hash") != _content_hash(recorded):
        faults.append(f"{folder / MANIFEST}: edited since it was exported")
    fresh = _manifest(language, options, sources(language, options))["files"]
    if (version := manifest.get("abi_version")) != ABI_VERSION:
        faults.append(
            f"{folder}: stale: its tables are for ABI version {version!r}, and this Gram's is {ABI_VERSION!r}"
        )
    elif stale := sorted(name for name in fresh | recorded if fresh.get(name) != recorded.get(name)):
        faults.append(f"{folder}: stale: a new export would change {', '.join(stale)}")
    return faults


def recorded_options(folder: Path) -> Options:
    return Options(**read_manifest(folder)["options"])


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    try:
        manifest: Manifest = json.loads(path.read_bytes())
        Options(**manifest["options"])
        for name, digest in manifest["files"].items():
            # An export removes files that a manifest names, so none may lead out of the folder.
            if not (name.endswith((".c", ".h")) and name[:-2].isidentifier() and isinstance(digest, str)):
                raise ValueError(f"no export holds the file {name!r}")
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise GramError(f"{path} is damaged: {error}") from None
    return manifest


def _manifest(language: Language, options: Options, contents: Mapping[str, bytes]) -> Manifest:
    hashes = {name: _hash(data) for name, data in sorted(contents.items())}
    return {
        "abi_version": ABI_VERSION,
        "language": language.name,
        "multiplicity": language.multiplicity,
        "options": asdict(options),
        "content_hash": _content_hash(hashes),
        "files": hashes,
    }


def _content_hash(hashes: Mapping[str, str]) -> str:
    """The hash of what `sha256sum` prints for the files, in order of name."""
    return _hash("".join(f"{digest}  {name}\n" for name, digest in sorted(hashes.items())).encode())


def _hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _hash_of_file(path: Path) -> str | None:
    """Git on Windows changes line ends, and that is no edit."""
    try:
        return _hash(path.read_bytes().replace(b"\r\n", b"\n"))
    except FileNotFoundError:
        return None
