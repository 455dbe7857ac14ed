"""Keeps a pool small: libFuzzer's merge picks inputs that hold all its coverage, and the others go."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from gram.fuzz.campaign.engines import Launch, LibFuzzer
from gram.fuzz.campaign.processes import run_engine
from gram.fuzz.campaign.state import Pool

POOL_GROWTH = 3000  # New inputs that make a pool worth distilling again.


def has_grown(pool: Pool) -> bool:
    distilled = 0
    with suppress(FileNotFoundError, ValueError):
        distilled = int(pool.folder.with_suffix(".size").read_text())
    return len(pool.inputs()) >= distilled + POOL_GROWTH


def distill(pool: Pool, launch: Launch, should_end: Callable[[], bool]) -> None:
    """An input goes only if the merge has run it, has finished, and has kept others."""
    kept = launch.folder / "kept"
    kept.mkdir()
    # With a limit on length the merge would cut the inputs, and know none of them by its name.
    launch = replace(launch, pools=[kept, pool.folder], max_length=0)
    # The merge passes its options through a shell. An input that crashes it stays in the pool, for the engine to save.
    options: dict[str, object] = {"merge": 1, "merge_control_file": "merge", "exact_artifact_path": "/dev/null"}
    status = run_engine(*LibFuzzer().command(launch, options), launch.folder, should_end)
    if status != 0 or not (names := {path.name for path in kept.iterdir()}):
        return
    # The control file has two counts, a path for each input, and a line "FT N ..." for each that has run to its end.
    count, _, *lines = (launch.folder / "merge").read_text("utf-8", "replace").split("\n")
    for number in re.findall(r"(?m)^FT (\d+)", "\n".join(lines[int(count) :])):
        if (name := lines[int(number)].rpartition("/")[2]) not in names:
            pool.discard(pool.folder / name)
    pool.folder.with_suffix(".size").write_text(str(len(pool.inputs())))
