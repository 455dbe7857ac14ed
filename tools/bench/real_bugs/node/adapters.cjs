// Gives one release, "before" or "after", of the lexer that BUG names. Gram and Jazzer.js both call these.
const span = (start, end) => ({ start, length: end - start });

const tokenizer = (acorn) => (text) => {
  const lexer = acorn.tokenizer(text, { ecmaVersion: 2020, locations: true });
  const tokens = [];
  for (let type; type !== acorn.tokTypes.eof; ) {
    const token = lexer.getToken();
    type = token.type;
    tokens.push({ kind: type.label, ...span(token.start, token.end), line: token.loc.start.line });
  }
  return tokens;
};

// For a fix that shows only where the parser drives the tokenizer. It renames keywords too, so they count as names.
const parser = (acorn) => (text) => {
  const onToken = [];
  acorn.parse(text, { ecmaVersion: 2020, onToken });
  return onToken.map(({ type, start, end }) => ({ kind: type.keyword ? "name" : type.label, ...span(start, end) }));
};

const jsTokens = (tokens) => (text) =>
  [...text.matchAll(tokens.default)].map((match) => ({
    kind: tokens.matchToToken(match).type,
    ...span(match.index, match.index + match[0].length),
  }));

module.exports = (side) => {
  const { BUG, PACKAGE } = process.env;
  const adapter = PACKAGE === "js-tokens" ? jsTokens : BUG === "js-slash-after-call" ? parser : tokenizer;
  const lex = adapter(require(`${BUG}-${side}`));
  return (text) => {
    try {
      return lex(text);
    } catch {
      return [{ diagnostic: "rejected", start: 0, length: 0 }];
    }
  };
};
