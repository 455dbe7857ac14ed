"""Turns a language file into a cc_library."""

load("//tools/build:c.bzl", "gram_cc_library")

_HEADERS = ["codes.h", "config.h"]
_SOURCES = ["automaton.c", "groups.c", "keywords.c", "language.c", "symbols.c"]

def gram_lexer_library(name, language, prefix = "gram", keep_case = False, deps = [], **kwargs):
    """The static tables of a language, with the run time that lexes it.

    A target that depends on it includes "NAME/gram_lexer_codes.h", and defines the language's callbacks.

    Args:
      name: the library, and the folder of its files.
      language: the label of a language file.
      prefix: starts every generated name. Each language in one program needs its own.
      keep_case: whether ids keep the case of their texts.
      deps: further libraries, such as one that defines the callbacks.
      **kwargs: for the cc_library.
    """
    headers = ["{}/gram_lexer_{}".format(name, file) for file in _HEADERS]
    sources = ["{}/gram_lexer_{}".format(name, file) for file in _SOURCES]
    exporter = Label("//tools:export_lexer_tables")
    options = "--no-runtime --prefix '{}' {}".format(prefix, "--keep-case" if keep_case else "")
    native.genrule(
        name = name + "_export",
        srcs = [language],
        outs = headers + sources + [name + "/gram_lexer_manifest.json"],
        cmd = "$(execpath {}) ./$< $(RULEDIR)/{} {} >/dev/null".format(exporter, name, options),
        tools = [exporter],
    )
    gram_cc_library(
        name = name,
        srcs = sources,
        hdrs = headers,
        includes = ["."] if native.package_name() else [],  # The root is there already, and Bazel refuses it.
        deps = deps + [Label("//lexer/runtime")],
        **kwargs
    )
