import pytest

from gram.fuzz.faults.catalogue import SWITCH, Fault
from gram.fuzz.faults.plant import PatchError, plant

MODULE = """
def double(number):
    result = number * 2 + 0
    return result
"""


def fault(name, old, new=""):
    return Fault(name=name, set="test", models="", rare=False, trigger=b"", setup={}, file="a.py", old=old, new=new)


@pytest.mark.parametrize(("names", "result"), [("", 10), ("inner", 15), ("outer", 11), ("inner,outer", 16)])
def test_faults_switch_on_alone_and_one_inside_another(names, result, monkeypatch):
    monkeypatch.setenv(SWITCH, names)
    faults = [
        fault("inner", "number * 2", "number * 3"),
        fault("outer", "result = number * 2 + 0\n", "result = number * 2\nresult += 1"),
    ]
    module = {}
    exec(plant(MODULE, faults), module)
    assert module["double"](5) == result


@pytest.mark.parametrize(
    ("olds", "complaint"),
    [
        (["number * 4"], "test.toml: fault f0: its old text occurs 0 times in a.py"),
        (["result"], "occurs 2 times"),
        (["number * 2", "2 + 0"], "fault f1: its old text overlaps"),
        (["2 + 0\n"], "does not start a line"),
    ],
)
def test_a_patch_that_does_not_fit_is_refused(olds, complaint):
    with pytest.raises(PatchError, match=complaint):
        plant(MODULE, [fault(f"f{number}", old) for number, old in enumerate(olds)])
