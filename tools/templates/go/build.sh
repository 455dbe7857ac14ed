# Builds lexers.so with coverage. Both sides are in the one library, since a process can hold only one Go run time.
set -eu
CGO_ENABLED=1 CC=clang go build -buildmode=c-shared -buildvcs=false -tags=libfuzzer -gcflags=all=-d=libfuzzer -o lexers.so
