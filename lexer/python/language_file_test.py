import pytest

from gram import language_file
from gram.language import LanguageError

TEXT = 'keywords = ["für"]\n\n[comments]\nblock = [["(*", "*)"]]\n\n[[rule]]\nname = "A"\ntoken = "@"\n'


def load(tmp_path, data):
    path = tmp_path / "ma langue é.toml"
    path.write_bytes(data)
    return language_file.load(path)


@pytest.mark.parametrize("name", language_file.SHIPPED)
def test_a_language_survives_being_saved(name, tmp_path):
    language = language_file.load(name)
    assert load(tmp_path, language_file.dumps(language).encode()) == language


@pytest.mark.parametrize("text", ["\ufeff" + TEXT, TEXT.replace("\n", "\r\n"), TEXT.rstrip()])
def test_a_file_as_people_save_it_reads_like_a_clean_one(text, tmp_path):
    assert load(tmp_path, text.encode()) == load(tmp_path, TEXT.encode())


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"# nothing\n", "is empty"),
        (TEXT.encode("utf-16"), "must be UTF-8"),
        (b"keywords = [", "end of document"),
        (b"keyword = []", "unknown key 'keyword'"),
        (b"[numbers]\nhexx = true", "unknown key 'numbers.hexx'"),
        (b'keywords = "if"', "keywords must be a list"),
        (b"[indentation]\ntab_width = true", "indentation.tab_width must be an integer"),
        (b'[indentation]\nmode = "both"', "indentation.mode must be one of"),
        (b'[comments]\nblock = [["/*"]]', r"comments.block\[0\] must hold 2 items"),
        (b'[[rule]]\ntoken = "a"', r"rule\[0\].name is missing"),
        (b"keywords = " + b"[" * 5000, "nested too deeply"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(data, cause, tmp_path):
    with pytest.raises(LanguageError, match=f"ma langue é.toml: .*{cause}"):
        load(tmp_path, data)


def test_options_change_only_the_keys_that_they_name():
    python = language_file.load("python")
    changed = language_file.with_options(python, {"indentation": {"mode": "tabs"}})
    assert (changed.indentation.mode, changed.indentation.max_depth) == ("tabs", 99)
    assert changed.strings == python.strings
