#!/bin/bash
# Builds the fuzz targets into $OUT, for libFuzzer and one sanitizer (docs/harnesses.md).
set -euo pipefail

case "$FUZZING_ENGINE $SANITIZER" in
"libfuzzer address" | "libfuzzer undefined") ;;
*)
    echo "build.sh: Gram builds for libfuzzer with address or undefined, not $FUZZING_ENGINE with $SANITIZER" >&2
    exit 2
    ;;
esac

# The bundle sets its own flags. These would reach the Python packages that ./gram installs.
unset CFLAGS CXXFLAGS

./gram bazel build "//fuzz:bundle_$SANITIZER"
cp -R ".gram/bazel-bin/fuzz/bundle_$SANITIZER/." "$OUT"
chmod -R u+w "$OUT"
