// The lexer that you trust. Require yours here, and yield an object for each token.
const isDigit = (character) => character >= "0" && character <= "9";

module.exports = function* (text) {
  for (let start = 0, end = 1; start < text.length; start = end++) {
    if (isDigit(text[start])) {
      while (isDigit(text[end])) end++;
      yield { kind: "NUMBER", start, length: end - start };
    } else if ("+-*/()".includes(text[start])) {
      yield { kind: "OPERATOR", start, length: 1 };
    } else if (!" \n".includes(text[start])) {
      throw new SyntaxError("unexpected character");
    }
  }
};
