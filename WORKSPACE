workspace(name = "gram")

load("//tools/build:dependencies.bzl", "gram_dependencies")

gram_dependencies()
