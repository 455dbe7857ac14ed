"""Repositories that install a group of install.py's packages. Only a target that needs them fetches one."""

def _json_of(ctx, command, folder):
    result = ctx.execute(command, working_directory = str(folder), timeout = 3600)
    if result.return_code != 0:
        fail(result.stderr)
    return json.decode(result.stdout)

def _oracles_impl(ctx):
    ctx.watch(Label("//conformance/oracles:install.py"))
    gram = ctx.path(Label("//:gram"))
    python = _json_of(ctx, [gram, "--describe-toolchain"], gram.dirname)["python"]
    cache_home, prefixes = _json_of(ctx, [python, "-B", "-E", "-m", "gram.conformance.oracles.install", ctx.attr.group], gram.dirname)
    for prefix in prefixes:
        ctx.watch(prefix)  # so that emptying the user's cache leads to a new set-up
    ctx.file("cache_home", cache_home)
    ctx.file("BUILD", 'exports_files(["cache_home"])')

gram_oracles = repository_rule(
    implementation = _oracles_impl,
    attrs = {"group": attr.string(default = "oracles")},
    environ = ["XDG_CACHE_HOME"],
)
