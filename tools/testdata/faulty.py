"""Lexers with faults, for the tests of campaigns. Each is the C lexer for JSON, with something spoiled."""

import ctypes
import itertools
import os
import re
import sys
import time

from gram import language_file
from gram.c_lexer import compile_language
from gram.conformance.compare import json_form

TABLES = compile_language(language_file.load("json"))


def right(source):
    return list(json_form.objects(TABLES.records(source), source))


def with_wrong_value(source, texts):
    for item in right(source):
        if item.get("text") in texts:
            item["value"] += 1
        yield item


def commas(source):
    return with_wrong_value(source, [","])


def commas_and_colons(source):
    return with_wrong_value(source, [",", ":"])


def only_in_a_harness(source):
    in_harness = "gram.fuzz.harness.differential" in sys.modules
    return commas(source) if in_harness else right(source)


def crashes(source):
    if b"[[" in source:
        os.abort()
    return commas(source)


def ends(source):
    if b"[[" in source:
        os._exit(0)
    if b"{}" in source:
        ctypes.CDLL(None).exit(1)
    return right(source)


def crashes_on_nothing(source):
    return right(source) if source else os.abort()


def dawdles(source):
    time.sleep(5 * (b"]]" in source))
    return right(source)


def rejecting(source, escapes):
    items = right(source)
    if any(re.search(rf'^"(\\.|[^\\])*?\\[{escapes}]', item.get("text", "")) for item in items):
        raise ValueError("bad escape")
    return items


def rejects_backspace(source):
    return rejecting(source, "b")


def rejects_backspace_and_return(source):
    return rejecting(source, "br")


CALLS = itertools.count()


def tires(source):
    if next(CALLS) >= 80:
        raise ValueError("out of handles")
    return right(source)
