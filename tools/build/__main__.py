import os, sys
from gram.build import bazel
from gram.locations import IMPORT_ROOT
line = bazel.command(*sys.argv[2:])
os.execvp(line[0], line)
