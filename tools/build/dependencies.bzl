"""The repositories that Gram's BUILD files need. Bazel downloads none of them."""

load("//conformance/oracles:install.bzl", "gram_oracles")

def _native_aliases(*names):
    return "".join(["def {0}(**kwargs):\n    native.{0}(**kwargs)\n".format(name) for name in names])

# Bazel's own WORKSPACE would download these three, only to reach rules that are built in.
_STAND_INS = {
    "bazel_skylib": {"bzl_library.bzl": "def bzl_library(**kwargs):\n    pass\n"},
    "rules_cc": {
        "cc/BUILD": "",
        "cc/cc_binary.bzl": _native_aliases("cc_binary"),
        "cc/cc_library.bzl": _native_aliases("cc_library"),
        "cc/common/BUILD": "",
        "cc/common/cc_info.bzl": "load(':native.bzl', 'NativeCcInfo')\nCcInfo = NativeCcInfo\n",
        "cc/common/native.bzl": "NativeCcInfo = CcInfo\n",
        "cc/defs.bzl": _native_aliases("cc_binary", "cc_library", "cc_test", "cc_toolchain", "cc_toolchain_suite"),
    },
    "rules_python": {
        "python/BUILD": "",
        "python/defs.bzl": _native_aliases("py_binary", "py_library", "py_test"),
    },
}

def _stand_in_impl(ctx):
    ctx.file("BUILD")
    for path, text in ctx.attr.files.items():
        ctx.file(path, text)

_stand_in = repository_rule(implementation = _stand_in_impl, attrs = {"files": attr.string_dict()})

def _toolchain_impl(ctx):
    for source in ("requirements.txt", "toolchain.py"):
        ctx.watch(Label("//tools/build:" + source))
    result = ctx.execute([ctx.path(Label("//:gram")), "--describe-toolchain"], timeout = 3600)
    if result.return_code != 0:
        fail(result.stderr)
    found = json.decode(result.stdout)

    for folder in ("python_headers", "mypyc_runtime", "afl_runtime"):
        ctx.watch(found[folder])  # so that emptying the user's cache leads to a new set-up
        ctx.symlink(found[folder], folder)
    constants = ("python", "python_home", "embed_flags")
    ctx.file("defs.bzl", "".join(["%s = %r\n" % (name.upper(), found[name]) for name in constants]))
    ctx.file("BUILD", ctx.read(Label("//tools/build:toolchain.BUILD")))

gram_toolchain = repository_rule(implementation = _toolchain_impl, environ = ["GRAM_PYTHON", "XDG_CACHE_HOME"])

# buildifier: disable=unnamed-macro
def gram_dependencies():
    """Defines @gram_toolchain, @gram_oracles, @gram_compilers, and stand-ins for any of Bazel's rule sets that the workspace has not defined."""
    for name, files in _STAND_INS.items():
        if not native.existing_rule(name):
            _stand_in(name = name, files = files)
    gram_toolchain(name = "gram_toolchain")
    gram_oracles(name = "gram_oracles")
    gram_oracles(name = "gram_compilers", group = "compilers")
