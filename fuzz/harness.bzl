"""Builds a harness for libFuzzer and for AFL++, from one source and from the same object files."""

load("//tools/build:c.bzl", "FIXED_ADDRESS_LINKOPTS", "gram_cc_binary")
load("//tools/build:python.bzl", "gram_py_binary", "gram_py_test")
load(":harness/harnesses.bzl", "HARNESSES")

ENGINES = ["libfuzzer", "afl"]
SANITIZERS = ["address", "undefined"]

COVERAGE_COPTS = ["-fsanitize-coverage=inline-8bit-counters,pc-table"]

_ENGINE_LINKOPTS = {"afl": [], "libfuzzer": ["-fsanitize=fuzzer", "-fsanitize-link-c++-runtime"]}
_COPT = "//command_line_option:copt"

def _sanitize_linkopts(sanitizers):
    return ["-fsanitize=" + name for name in sanitizers]

def _sanitize_copts(sanitizers):
    checks = ["-fno-sanitize-recover=all", "-gline-tables-only", "-UNDEBUG", "-U_FORTIFY_SOURCE"]
    return _sanitize_linkopts(sanitizers) + checks if sanitizers else []

def _add_copts_impl(settings, attr):
    return {_COPT: settings[_COPT] + attr.copts}

_add_copts = transition(implementation = _add_copts_impl, inputs = [_COPT], outputs = [_COPT])

def _objects_impl(ctx):
    objects = {}
    for dep in ctx.attr.deps:
        for input in dep[CcInfo].linking_context.linker_inputs.to_list():
            for library in input.libraries:
                for file in library.pic_objects:
                    objects.setdefault(file.basename, file)
    return [DefaultInfo(files = depset(objects.values()))]

_objects = rule(
    doc = "The object files of libraries, compiled with more flags. Of two with one name, the first counts.",
    implementation = _objects_impl,
    attrs = {
        "copts": attr.string_list(),
        "deps": attr.label_list(cfg = _add_copts, providers = [CcInfo]),
    },
)

def gram_fuzz_lexer(name, overrides = [], sanitizers = SANITIZERS, **kwargs):
    """The C lexer, instrumented. Each source file of the libraries in `overrides` takes the place of its namesake."""
    _objects(
        name = name,
        deps = overrides + [Label("//lexer/compiler"), Label("//lexer/runtime")],
        copts = COVERAGE_COPTS + _sanitize_copts(sanitizers),
        **kwargs
    )

def gram_fuzz_reference(name, overrides = [], **kwargs):
    """The reference, compiled by mypyc and instrumented. Each file in `overrides` takes the place of its namesake."""
    sources = overrides + [Label("//reference"), Label("//lexer/python:model")]
    native.genrule(
        name = name + "_source",
        srcs = sources,
        outs = [name + ".c"],
        cmd = "$(execpath {}) $@ $(SRCS)".format(Label("//fuzz:compile_reference")),
        tools = [Label("//fuzz:compile_reference")],
        tags = ["manual"],
    )

    # Sanitizers would only check mypyc, and more optimizing doubles the time to build.
    covered = Label("//fuzz:harness/reference_coverage.txt")
    native.cc_library(
        name = name,
        srcs = [name + ".c"],
        copts = COVERAGE_COPTS + [
            "-fsanitize-coverage-allowlist=$(location {})".format(covered),
            "-O1",
            "-w",
            "-fno-strict-overflow",
            "-fvisibility=hidden",
        ],
        additional_compiler_inputs = [covered],
        deps = [Label("@gram_toolchain//:mypyc")],
        linkstatic = True,
        **kwargs
    )

def gram_fuzz_programs(
        name,
        harness,
        lexer = None,
        reference = None,
        sanitizers = SANITIZERS,
        engines = ENGINES,
        deps = [],
        **kwargs):
    """The programs NAME/HARNESS_libfuzzer and NAME/HARNESS_afl, and NAME, which holds both.

    Args:
      harness: one of HARNESSES.
      lexer: a gram_fuzz_lexer with the same sanitizers; by default the real one.
      reference: a gram_fuzz_reference; by default the real one.
      deps: more libraries to link, as they are.
    """
    if not lexer:
        lexer = name + "_lexer"
        gram_fuzz_lexer(name = lexer, sanitizers = sanitizers, tags = ["manual"])

    # A bundle has its shared libraries beside the programs. The old tag holds for what those load, too.
    linkopts = _sanitize_linkopts(sanitizers) + FIXED_ADDRESS_LINKOPTS + ["-Wl,--disable-new-dtags,-rpath,$$ORIGIN/python/lib"]
    if HARNESSES[harness]["differential"]:
        deps = deps + [Label("//fuzz:differential_harness"), reference or Label("//fuzz:compiled_reference")]
    else:
        deps = deps + [Label("//fuzz:checking_harness")]
    programs = ["{}/{}_{}".format(name, harness, engine) for engine in engines]
    for program, engine in zip(programs, engines):
        # The instrumented objects come first, so the linker takes nothing from the plain lexer that `deps` bring.
        gram_cc_binary(
            name = program,
            srcs = [lexer],
            deps = deps + [Label("//fuzz:front_" + engine)],
            linkopts = linkopts + _ENGINE_LINKOPTS[engine],
            **kwargs
        )
    native.filegroup(name = name, srcs = programs, **kwargs)

def gram_fuzz_harness(name, **kwargs):
    """A harness for both engines.

    NAME is a test that replays the seeds, NAME_run fuzzes, and NAME_programs is the gram_fuzz_programs.
    """
    gram_fuzz_programs(name = name + "_programs", harness = name, **kwargs)
    common = {
        "data": [name + "_programs", Label("//fuzz:afl_mutator.so")],
        "deps": [Label("//fuzz:library"), Label("//fuzz:conftest.py")],
        "env": {"GRAM_HARNESS": name},
    }
    gram_py_test(name = name, srcs = [Label("//fuzz:harness/seeds_test.py")], **common)
    gram_py_binary(name = name + "_run", module = "gram.fuzz.campaign.run", **common)
