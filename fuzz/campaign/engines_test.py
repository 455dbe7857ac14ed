from gram.fuzz.campaign.engines import LOG, Afl

DRY_RUNS = """\
[*] Attempting dry run with 'id:000000,time:0,execs:0,orig:hangs'...
[!] WARNING: Test case results in a timeout (skipping)
[*] Attempting dry run with 'id:000001,time:0,execs:0,orig:crashes'...
[!] WARNING: Test case 'id:000001,time:0,execs:0,orig:crashes' results in a crash, skipping
[*] Attempting dry run with 'id:000002,time:0,execs:0,orig:start-0'...
    len = 21, map size = 12, exec speed = 999 us
[!] WARNING: Skipped 2 test cases (66.67%) due to timeouts or crashes.
"""


def test_only_the_seeds_that_fail_under_afl_are_failures(tmp_path):
    (tmp_path / LOG).write_text(DRY_RUNS)
    assert [path.name for path in Afl().failures(tmp_path)] == ["hangs", "crashes"]
