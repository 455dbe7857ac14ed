"""Python rules. Runfiles have the checkout's layout, so gram.py gives them the same import names."""

load("@gram_toolchain//:defs.bzl", "PYTHON")
load(":c.bzl", "gram_cc_binary")

def gram_py_library(name, srcs = [], deps = [], data = [], **kwargs):
    """Modules and their data. The pinned packages need no entry in `deps`."""
    native.filegroup(name = name, srcs = srcs + deps + data, data = deps + data, **kwargs)

def gram_py_extension(name, srcs, deps = [], copts = [], **kwargs):
    """The C extension _NAME.abi3.so, which Python 3.11 and every later version can load."""
    gram_cc_binary(
        name = "_{}.abi3.so".format(name),
        srcs = srcs,
        deps = deps + [Label("@gram_toolchain//:python")],
        copts = copts,
        local_defines = ["Py_LIMITED_API=0x030B0000"],
        linkopts = ["-Wl,-Bsymbolic"],  # calls stay inside, even in a harness that has its own copy of the lexer
        linkshared = True,
    )
    gram_py_library(name = name, data = ["_{}.abi3.so".format(name)], **kwargs)

_LAUNCHER = """#!/bin/sh
runfiles=$0.runfiles
[ -d "$runfiles" ] || runfiles=${{RUNFILES_DIR:-${{0%.runfiles/*}}.runfiles}}
PYTHONPATH=$(cd "$runfiles/{repository}" && pwd) exec '{python}' -P -m {arguments} "$@"
"""

def _launch(ctx, arguments):
    launcher = ctx.actions.declare_file(ctx.label.name + ".sh")
    repository = ctx.attr._package.label.workspace_name or ctx.workspace_name
    script = _LAUNCHER.format(repository = repository, python = PYTHON, arguments = " ".join(arguments))
    ctx.actions.write(launcher, script, is_executable = True)

    targets = ctx.attr.srcs + ctx.attr.deps + ctx.attr.data + [ctx.attr._package]
    runfiles = ctx.runfiles(transitive_files = depset(transitive = [target.files for target in targets]))
    runfiles = runfiles.merge_all([target.default_runfiles for target in targets])
    environment = {key: ctx.expand_location(value, ctx.attr.data) for key, value in ctx.attr.env.items()}
    return [DefaultInfo(executable = launcher, runfiles = runfiles), RunEnvironmentInfo(environment)]

def _binary_impl(ctx):
    return _launch(ctx, [ctx.attr.module])

def _test_impl(ctx):
    options = ['-o cache_dir="$TEST_TMPDIR/cache"', '--junitxml="$XML_OUTPUT_FILE"', '--basetemp="$TEST_TMPDIR/pytest"']
    return _launch(ctx, ["pytest"] + options + [src.short_path for src in ctx.files.srcs])

_ATTRS = {
    "data": attr.label_list(allow_files = True),
    "deps": attr.label_list(allow_files = True),
    "env": attr.string_dict(),
    "srcs": attr.label_list(allow_files = [".py"]),
    "_package": attr.label(default = Label("//:package")),
}

gram_py_binary = rule(
    doc = "Runs `python -m MODULE`, under `bazel run` or as the tool of a rule.",
    implementation = _binary_impl,
    attrs = _ATTRS | {"module": attr.string(mandatory = True)},
    executable = True,
)

gram_py_main_test = rule(
    doc = "Runs `python -m MODULE` as a test.",
    implementation = _binary_impl,
    attrs = _ATTRS | {"module": attr.string(mandatory = True)},
    test = True,
)

_py_test = rule(implementation = _test_impl, attrs = _ATTRS, test = True)

def gram_py_test(name, srcs = None, size = "medium", **kwargs):
    """Runs pytest on `srcs`, by default NAME.py."""
    _py_test(name = name, srcs = srcs or [name + ".py"], size = size, **kwargs)
