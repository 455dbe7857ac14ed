"""The folder that OSS-Fuzz and ClusterFuzzLite call $OUT."""

load("//fuzz:harness/harnesses.bzl", "HARNESSES")
load("//fuzz:harness.bzl", "gram_fuzz_lexer", "gram_fuzz_programs")

def _bundle_impl(ctx):
    folder = ctx.actions.declare_directory(ctx.label.name)
    ctx.actions.run(
        executable = ctx.executable._writer,
        arguments = [file.path for file in [folder] + ctx.files.programs],
        inputs = ctx.files.programs,
        outputs = [folder],
        mnemonic = "FuzzBundle",
        use_default_shell_env = True,
        execution_requirements = {"no-cache": ""},  # Copying again is quicker than a cache of its size.
    )
    return [DefaultInfo(files = depset([folder]))]

gram_fuzz_bundle = rule(
    doc = "A bundle of the libFuzzer programs among `programs`.",
    implementation = _bundle_impl,
    attrs = {
        "programs": attr.label_list(allow_files = True),
        # In the target configuration it shares gram._native with everything else.
        "_writer": attr.label(default = Label("//fuzz:bundle_writer"), executable = True, cfg = "target"),
    },
)

def gram_oss_fuzz_bundle(name, sanitizer):
    """A bundle with one sanitizer alone, as the hosted services want it."""
    common = {"sanitizers": [sanitizer], "tags": ["manual"]}
    gram_fuzz_lexer(name = name + "_lexer", **common)
    for harness in HARNESSES:
        gram_fuzz_programs(name + "_" + harness, harness, lexer = name + "_lexer", engines = ["libfuzzer"], **common)
    gram_fuzz_bundle(name = name, programs = [name + "_" + harness for harness in HARNESSES], tags = ["manual"])
