# @gram_toolchain: the parts of Python, mypyc and AFL++ that C code is built against.

load("@rules_cc//cc:cc_library.bzl", "cc_library")
load(":defs.bzl", "EMBED_FLAGS")

package(default_visibility = ["//visibility:public"])

cc_library(
    name = "python",
    hdrs = glob(["python_headers/**/*.h"]),
    includes = ["python_headers"],
)

cc_library(
    name = "python_embed",
    linkopts = EMBED_FLAGS,
    deps = [":python"],
)

# The C that mypyc writes includes its run time, sources and all.
cc_library(
    name = "mypyc",
    includes = ["mypyc_runtime"],
    textual_hdrs = glob([
        "mypyc_runtime/**/*.c",
        "mypyc_runtime/**/*.h",
    ]),
    deps = [":python"],
)

cc_library(
    name = "afl_driver",
    srcs = [
        "afl_runtime/afl-compiler-rt.o",
        "afl_runtime/libAFLDriver.a",
    ],
    linkstatic = True,
    alwayslink = True,
)
