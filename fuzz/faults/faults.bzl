"""Rules for the faulty copy of the lexers, and for folders of programs that GRAM_PROGRAMS can name."""

load("//fuzz:harness/harnesses.bzl", "HARNESSES")
load("//fuzz:harness.bzl", "gram_fuzz_lexer", "gram_fuzz_programs")
load("//tools/build:c.bzl", "SANITIZE_LINKOPTS", "gram_cc_binary")

def _faulty_copy_impl(ctx):
    paths = [file.path for file in ctx.files.srcs]
    copies = [ctx.actions.declare_file(ctx.label.name + "/" + path) for path in paths + ["switches.h"]]
    ctx.actions.run(
        executable = ctx.executable._plant,
        arguments = [copies[-1].dirname] + paths,
        inputs = ctx.files.srcs,
        outputs = copies,
        progress_message = "Planting the faults in a copy of the lexers",
    )
    reference = [copy for copy, path in zip(copies, paths) if path.startswith("reference/")]
    lexer = [copy for copy in copies if copy not in reference]
    return [DefaultInfo(files = depset(copies)), OutputGroupInfo(lexer = lexer, reference = reference)]

faulty_copy = rule(
    doc = "A copy of `srcs` under NAME/, with every fault in. Its output groups are `lexer` and `reference`.",
    implementation = _faulty_copy_impl,
    attrs = {
        "srcs": attr.label_list(allow_files = True),
        "_plant": attr.label(default = Label(":plant"), executable = True, cfg = "exec"),
    },
)

def _folder_impl(ctx):
    places = {file.basename: file for file in ctx.files.programs}
    places |= {"reference/" + file.path.rpartition("/reference/")[2]: file for file in ctx.files.reference}
    links = []
    for place, file in places.items():
        links.append(ctx.actions.declare_file(ctx.label.name + "/" + place))
        ctx.actions.symlink(output = links[-1], target_file = file)
    return [DefaultInfo(files = depset(links))]

_folder = rule(
    implementation = _folder_impl,
    attrs = {"programs": attr.label_list(allow_files = True), "reference": attr.label_list()},
)

def program_folder(name, faulty, sanitized):
    """The folder NAME/: every harness for both engines, and the reference if it is the faulty one.

    Args:
      faulty: whether the programs hold the faulty copy or the real lexers.
      sanitized: with sanitizers the folder has sanitized_python, and without them the C lexer for Atheris.
    """
    manual = {"tags": ["manual"]}
    lexer = name + "_lexer"
    sanitizers = {} if sanitized else {"sanitizers": []}
    gram_fuzz_lexer(name = lexer, overrides = [":lexer"] if faulty else [], **(sanitizers | manual))
    programs = ["{}_{}".format(name, harness) for harness in HARNESSES]
    for program, harness in zip(programs, HARNESSES):
        reference = ":compiled_reference" if faulty else None
        gram_fuzz_programs(name = program, harness = harness, lexer = lexer, reference = reference, **(sanitizers | manual))

    if sanitized:
        programs.append(name + "_python/sanitized_python")
        gram_cc_binary(
            name = programs[-1],
            srcs = [lexer],
            deps = ["//conformance:python_main"],
            linkopts = SANITIZE_LINKOPTS,
            **manual
        )
    else:
        programs.append(name + "_python/native_with_coverage.so")
        gram_cc_binary(
            name = programs[-1],
            srcs = [lexer],
            deps = ["//lexer/python:binding"],
            linkopts = ["-Wl,-Bsymbolic"],
            linkshared = True,
            **manual
        )
    _folder(
        name = name,
        programs = programs + ["//fuzz:afl_mutator.so"],
        reference = [":reference"] if faulty else [],
        **manual
    )
