"""Rebuilds the copies of Bazel's outputs. A command does so before it calls the code that runs them."""

from gram.checkout import Outputs
from gram.locations import BUILDS_PROGRAMS


def update(*wanted: Outputs) -> None:
    """Builds those that are missing, or whose sources changed."""
    for outputs in wanted:
        if BUILDS_PROGRAMS and outputs.is_stale():
            _rebuild(outputs)


def _rebuild(outputs: Outputs) -> None:
    import shutil

    from gram.install.shell import locked, say
    from gram.tools.build import bazel

    say(f"building {outputs.title}")
    with locked(outputs.folder):
        fingerprint = outputs.fingerprint()  # Taken first, so that an edit during the build counts as a change.
        outputs.folder.mkdir(exist_ok=True)
        for output in bazel.build(outputs.target):
            # A rename leaves the old file to any campaign that is still running it.
            incoming = outputs.folder / ".incoming"
            incoming.unlink(missing_ok=True)
            shutil.copy(output, incoming)
            incoming.replace(outputs.folder / output.name)
        outputs.stamp.write_bytes(fingerprint)
