import calc


def tokens(lexer, source):
    for kind, start, end in lexer(source.decode()):
        yield {"kind": kind, "start": start, "length": end - start}


def slow(source):
    return tokens(calc.slow, source)


def fast(source):
    return tokens(calc.fast, source)
