"""Gram's C flags, and the rules that apply them."""

# Loading this has the compiler installed before Bazel looks for one.
load("@gram_toolchain//:defs.bzl", "PYTHON")  # buildifier: disable=load
load("@rules_cc//cc:cc_binary.bzl", "cc_binary")
load("@rules_cc//cc:cc_library.bzl", "cc_library")

C_FLAGS = [
    "-std=c11",
    "-Wall",
    "-Wextra",
    "-Wpedantic",
    "-Wshadow",
    "-Wstrict-prototypes",
    "-Wvla",
]

# Where vm.mmap_rnd_bits is 32, Linux loads one position-independent program in four into the range that the ASan of
# Clang 16 and older keeps for its heap, and it crashes as it starts.
FIXED_ADDRESS_LINKOPTS = ["-no-pie"]

SANITIZE_LINKOPTS = ["-fsanitize=address,undefined"] + FIXED_ADDRESS_LINKOPTS
SANITIZE_COPTS = [
    "-fsanitize=address,undefined",
    "-fno-sanitize-recover=all",  # or undefined behaviour prints a line, and the run passes
    "-gline-tables-only",
    "-UNDEBUG",
    "-U_FORTIFY_SOURCE",
]

def gram_cc_library(name, copts = [], **kwargs):
    cc_library(name = name, copts = C_FLAGS + copts, linkstatic = True, **kwargs)

def gram_cc_binary(name, copts = [], **kwargs):
    cc_binary(name = name, copts = C_FLAGS + copts, **kwargs)

_COPT = "//command_line_option:copt"
_LINKOPT = "//command_line_option:linkopt"

def _add_flags_impl(settings, attr):
    return {_COPT: settings[_COPT] + attr.copts, _LINKOPT: settings[_LINKOPT] + attr.linkopts}

_add_flags = transition(implementation = _add_flags_impl, inputs = [_COPT, _LINKOPT], outputs = [_COPT, _LINKOPT])

def _variant_impl(ctx):
    binary = ctx.attr.binary[0][DefaultInfo]
    output = ctx.actions.declare_file(ctx.label.name)
    ctx.actions.symlink(output = output, target_file = binary.files_to_run.executable, is_executable = True)
    return [DefaultInfo(executable = output, runfiles = binary.default_runfiles.merge(ctx.runfiles(ctx.files.data)))]

_VARIANT_ATTRS = {
    "binary": attr.label(cfg = _add_flags, mandatory = True),
    "copts": attr.string_list(),
    "data": attr.label_list(allow_files = True),
    "linkopts": attr.string_list(),
}

gram_cc_variant = rule(
    doc = "A cc_binary, rebuilt with more flags on it and on all that it depends on.",
    implementation = _variant_impl,
    attrs = _VARIANT_ATTRS,
    executable = True,
)

_variant_test = rule(implementation = _variant_impl, attrs = _VARIANT_ATTRS, test = True)

def gram_cc_test(name, srcs = None, deps = [], copts = [], linkopts = [], size = "medium", **kwargs):
    """A C test (by default NAME.c) that runs with its libraries under ASan and UBSan, and with assertions on."""
    gram_cc_binary(
        name = name + "_binary",
        srcs = srcs or [name + ".c"],
        deps = deps,
        copts = copts,
        linkopts = linkopts,
        tags = ["manual"],
        testonly = True,
    )
    _variant_test(
        name = name,
        binary = name + "_binary",
        copts = SANITIZE_COPTS,
        linkopts = SANITIZE_LINKOPTS,
        size = size,
        **kwargs
    )
