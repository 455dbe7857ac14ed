"""An aspect that runs clang-tidy on each source file of a C target, with that target's flags."""

# Says nothing unless it fails, and then names files as the checkout does. The sanitizers' headers come with Clang.
_COMMAND = """
log=$1; shift
"$@" "-idirafter$(clang -print-resource-dir)/include" >"$log" 2>&1 || { sed "s|$PWD/||" "$log"; exit 1; }
"""

def _flags(context, attr):
    flags = attr.copts + ["-D" + define for define in context.defines.to_list() + attr.local_defines]
    for option, folders in (("-I", context.includes), ("-iquote", context.quote_includes)):
        flags += [option + folder for folder in folders.to_list()]

    # Bazel passes `includes` as system folders, whose headers clang-tidy would not check.
    for folder in context.system_includes.to_list():
        flags.append(("-isystem" if "external/" in folder else "-I") + folder)
    return flags

def _clang_tidy_impl(target, ctx):
    context = target[CcInfo].compilation_context
    verdicts = []
    for source in ctx.rule.files.srcs:
        if source.is_source and source.extension == "c":
            verdict = ctx.actions.declare_file("{}.tidy/{}.txt".format(ctx.label.name, source.path))
            ctx.actions.run_shell(
                command = _COMMAND,
                arguments = [verdict.path, ctx.attr.program, "--quiet", source.path, "--"] + _flags(context, ctx.rule.attr),
                inputs = depset([source, ctx.file._settings], transitive = [context.headers]),
                outputs = [verdict],
                mnemonic = "ClangTidy",
                progress_message = "Checking " + source.short_path,
                use_default_shell_env = True,
            )
            verdicts.append(verdict)
    return [OutputGroupInfo(clang_tidy = verdicts)]

clang_tidy = aspect(
    implementation = _clang_tidy_impl,
    attrs = {
        "program": attr.string(doc = "The path of clang-tidy."),
        "_settings": attr.label(default = Label("//:.clang-tidy"), allow_single_file = True),
    },
)
