"""Gives a workspace the fuzz targets and a conformance test for a pair of its own lexers (docs/your-own-lexer.md)."""

load("//tools/build:c.bzl", "gram_cc_variant")
load("//tools/build:python.bzl", "gram_py_binary", "gram_py_main_test")

_SANITIZE = ["-fsanitize=fuzzer-no-link,address,undefined", "-fno-sanitize-recover=all"]

def gram_adapter_library(name, srcs, deps = [], **kwargs):
    """The shared library NAME, for `lib:NAME`. It is built with coverage and the sanitizers, and so are its `deps`.

    Args:
      name: the library's file, such as "lexer.so".
      srcs: sources that define the entry point of gram_adapter.h.
      deps: the cc_library targets of the lexer.
      **kwargs: for the cc_binary.
    """
    plain = "plain_" + name
    native.cc_binary(
        name = plain,
        srcs = srcs,
        deps = deps + [Label("//conformance:adapter_header")],
        linkshared = True,
        tags = ["manual"],
        **kwargs
    )
    gram_cc_variant(name = name, binary = plain, copts = _SANITIZE + ["-g"], linkopts = [])

def gram_lexer_pair(
        name,
        language,
        reference = "reference",
        candidate = "c",
        options = [],
        data = [],
        corpus = "gram-corpus",
        seeds = None,
        **kwargs):
    """NAME tests the pair on its corpus and seeds. NAME_fuzz, NAME_libfuzzer, NAME_afl and NAME_triage are to be run.

    Every path, in an IMPL too, is relative to the package.

    Args:
      name: the test, and the start of the other names.
      language: a shipped name, or a language file.
      reference: an IMPL.
      candidate: an IMPL.
      options: those that say what counts, such as ["--ignore", "line"].
      data: the modules, libraries and programs that the two lexers need.
      corpus: the folder in the source tree where divergences are filed.
      seeds: a folder of ordinary sources.
      **kwargs: for every target, such as `tags`.
    """
    folders = [folder + "/**" for folder in (corpus, seeds) if folder]
    data = data + native.glob(folders, allow_empty = True) + ([language] if language.endswith(".toml") else [])
    settings = {
        "corpus": corpus,
        "language": language,
        "package": native.package_name(),
        "pair": ["--reference", reference, "--candidate", candidate] + options,
        "seeds": seeds,
    }

    def target(rule, suffix, command, programs = []):
        rule(
            name = name + suffix,
            module = "gram.tools.bazel_pair",
            data = data,
            deps = [Label("//tools:tools")] + programs,
            env = {"GRAM_PAIR": json.encode(settings | {"command": command})},
            **kwargs
        )

    target(gram_py_main_test, "", ["conform"])
    target(gram_py_binary, "_triage", ["triage"])
    for suffix, engine in (("_fuzz", "all"), ("_libfuzzer", "libfuzzer"), ("_afl", "afl")):
        target(gram_py_binary, suffix, ["fuzz", "--engine", engine], [Label("//fuzz:harnesses")])
