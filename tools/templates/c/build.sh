# Builds each side with coverage, ASan and UBSan. Add your lexer's sources to the command.
set -eu
for side in reference candidate; do
    clang -shared -fPIC -g -O1 -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all \
        "$side.c" -o "$side.so"
done
