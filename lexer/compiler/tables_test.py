"""What changes together: the table of options and the model; the layout of the tables, its version and exports."""

import dataclasses
import hashlib
import json
import re
import typing

import pytest

from gram import language, locations
from gram.description import c_options
from gram.tools.testdata.c_build import LEXER, PUBLIC_HEADERS, build, objects, run

# Each major version of the ABI, with the digest of its layout. Once one is released, its line never changes.
LAYOUTS = {2: "2857bc88a67d220d"}

# Prints each list of gram_options.h as {key: [default, choices]}.
PRINT_OPTIONS = r"""
#include "options.h"
#include <stdio.h>

static void print_value(const GramField *field, const char *spec) {
    const void *value = spec + field->offset, *item;
    GramValueSort sort = field->type->sort;
    if (sort == GRAM_VALUE_BOOL) {
        printf(*(const bool *)value ? "true" : "false");
    } else if (sort == GRAM_VALUE_INTEGER) {
        printf("%lld", (long long)*(const int64_t *)value);
    } else if (sort == GRAM_VALUE_CHARACTER) {
        printf("%u", *(const unsigned *)value);
    } else if (sort == GRAM_VALUE_CHOICE) {
        printf("\"%s\"", field->type->choices[*(const int *)value]);
    } else if (sort == GRAM_VALUE_LIST) {
        printf("[");
        for (size_t n = 0, count = 0; (item = gram_nth_record(field, spec, n)) != NULL; n++)
            for (const GramField *part = field->type->record->fields; part->key; part++)
                printf("%s", count++ ? "," : ""), print_value(part, item);
        printf("]");
    } else if (!*(const char *const *)value) {
        printf("null");
    } else {
        printf("\"");
        for (const char *at = *(const char *const *)value; *at; at++)
            printf("\\u%04X", (unsigned)*at);
        printf("\"");
    }
}

static void print_options(const GramRecordType *type) {
    printf("\"%s\": {", type->prefix);
    for (const GramField *field = type->fields; field->key; field++) {
        printf("\"%s\": [", field->key);
        print_value(field, type->defaults);
        printf(", [");
        for (GramTexts choice = field->type->choices; choice && *choice; choice++)
            printf("\"%s\"%s", *choice, choice[1] ? "," : "");
        printf("]]%s", field[1].key ? "," : "}");
    }
    for (const GramField *field = type->fields; field->key; field++)
        if (field->type->record && field->type->record->defaults)
            printf(","), print_options(field->type->record);
}

int main(void) { printf("{"), print_options(&gram_language_options), printf("}"); }
"""

MODELS = {
    "": language.Language,
    "identifiers.": language.Identifiers,
    "numbers.": language.Numbers,
    "strings.": language.Strings,
    "comments.": language.Comments,
    "indentation.": language.Indentation,
    "rule.": language.Rule,
    "modes.": language.Mode,
}


def flat(value):
    if isinstance(value, dict):
        return [part for item in value.items() for part in item]
    return list(value) if isinstance(value, tuple) else value


def options_of(model):
    """In the form that PRINT_OPTIONS gives."""
    options = {}
    for field in dataclasses.fields(model):
        default = field.default if field.default_factory is dataclasses.MISSING else field.default_factory()
        kinds = (field.type, *typing.get_args(field.type))
        choices = [it for kind in kinds if typing.get_origin(kind) is typing.Literal for it in typing.get_args(kind)]
        if isinstance(default, dict):  # Its values' choices are not the option's.
            choices = []
        if choices and default is None:
            default, choices = "none", ["none", *choices]
        for key, value in c_options(field.name, None if default is dataclasses.MISSING else default).items():
            options[key] = [flat(value), choices]
    return options


def test_the_table_of_options_and_the_model_have_the_same_keys_defaults_and_choices(tmp_path):
    table = json.loads(run(build(tmp_path, PRINT_OPTIONS, *locations.include_flags(), *objects("compiler"))))
    model = {prefix: options_of(it) for prefix, it in MODELS.items()}

    model[""] |= options_of(language.Diagnostics)
    del model[""]["diagnostics"], model[""]["multiplicity"]
    del table["rule."]["callback"], table["modes."]["name"]  # A function, and a key of [modes].

    assert table == model


def without_comments(path):
    return re.sub(r"/\*.*?\*/", "", path.read_text("utf-8"), flags=re.DOTALL)


@pytest.fixture(scope="module")
def declarations():
    """The structs and enums that a GramLanguage is made of, as written."""
    text = "".join(without_comments(path) for path in sorted(PUBLIC_HEADERS.glob("gram_*table*.h")))
    text += without_comments(PUBLIC_HEADERS / "gram_options.h")
    return re.findall(r"^(?:typedef )?(?:struct|enum) [^}]*}[^;]*;", text, re.MULTILINE)


def test_a_new_layout_has_a_new_abi_version(declarations):
    major = int(re.search(r"#define GRAM_ABI_MAJOR (\d+)", without_comments(PUBLIC_HEADERS / "gram_tables.h"))[1])
    digest = hashlib.sha256("".join("".join(declarations).split()).encode()).hexdigest()[:16]
    assert LAYOUTS.get(major) == digest, f"raise GRAM_ABI_MAJOR if {major} is released, and put {digest} in LAYOUTS"
    assert major == max(LAYOUTS)


def test_an_export_writes_every_member_of_the_tables(declarations):
    structs = dict(reversed(it) for it in re.findall(r"struct [^}]*?{([^}]*)} (\w+);", "".join(declarations)))
    emitter = without_comments(LEXER / "compiler/emit/language.c")
    written = {}
    for name, body in re.findall(r"const (Gram\w+) \*tables\b.*?\) {(.*?)\n}", emitter, re.DOTALL):
        written.setdefault(name, set()).update(re.findall(r"\w+", body))
    written["GramMeaning"] = written["GramWord"]
    assert "GramLanguage" in written
    for name, words in written.items():
        members = re.findall(r"(\w+)(?:\[[^]]*])?[,;]|(GRAM_\w+_OPTIONS)", structs[name])
        assert {member or options for member, options in members} - words == set(), name
