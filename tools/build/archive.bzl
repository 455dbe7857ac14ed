"""One static library from several cc_library targets and all that they depend on."""

load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")

def _archive_impl(ctx):
    inputs = depset(transitive = [dep[CcInfo].linking_context.linker_inputs for dep in ctx.attr.deps]).to_list()
    libraries = [library for input in inputs for library in input.libraries]
    objects = [file for library in libraries for file in library.pic_objects or library.objects]
    archive = ctx.actions.declare_file(ctx.label.name + ".a")
    ctx.actions.run_shell(
        command = 'ar qcsD "$@"',
        arguments = [file.path for file in [archive] + objects],
        inputs = objects,
        outputs = [archive],
        mnemonic = "Archive",
        use_default_shell_env = True,
    )
    return [DefaultInfo(files = depset([archive]))]

archive = rule(implementation = _archive_impl, attrs = {"deps": attr.label_list(providers = [CcInfo])})
