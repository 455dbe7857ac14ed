import re


def slow(text):
    at = 0
    while at < len(text):
        end = at + 1
        if text[at].isdigit():
            while end < len(text) and text[end].isdigit():
                end += 1
            yield "NUMBER", at, end
        elif text[at] in "+-*/()":
            yield "OPERATOR", at, end
        elif text[at] not in " \n":
            raise ValueError("unexpected character")
        at = end


def fast(text):
    for match in re.finditer(r"(?P<NUMBER>\d+)|(?P<OPERATOR>[*+-/()])|(?P<BAD>[^ \n])", text):
        if match.lastgroup == "BAD":
            raise ValueError("unexpected character")
        yield match.lastgroup, match.start(), match.end()
