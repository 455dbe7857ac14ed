// The lexer to test. Require yours here, and yield an object for each token.
module.exports = function* (text) {
  for (const match of text.matchAll(/([0-9]+)|([-+*/()])|[^ \n]/g)) {
    if (!match[1] && !match[2]) throw new SyntaxError("unexpected character");
    yield { kind: match[1] ? "NUMBER" : "OPERATOR", start: match.index, length: match[0].length };
  }
};
