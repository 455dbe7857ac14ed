# The image in which ClusterFuzzLite runs build.sh. Gram needs Python 3.11 or later, hence Ubuntu 24.04.
FROM gcr.io/oss-fuzz-base/base-builder:ubuntu-24-04
RUN apt-get update && apt-get install -y afl++ clang libclang-rt-dev llvm python3-dev python3-venv
COPY . $SRC/gram
COPY .clusterfuzzlite/build.sh $SRC/
WORKDIR $SRC/gram
