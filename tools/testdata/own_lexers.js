// `words` of own_lexers.py as a server, and ports of it with one fault each: `node own_lexers.js FUNCTION`.
if (require.main === module) {
  const serve = require("gram-server");
  delete require.cache[__filename]; // Loaded again, it guides the engines.
  serve(require(__filename)[process.argv[2]], { text: process.argv[2] === "inText" });
}

function* inText(text) {
  for (const match of text.matchAll(/[^ \n]+/g)) yield { kind: "WORD", start: match.index, length: match[0].length };
}

const words = (source) => inText(source.toString("latin1"));

function faulty(source) {
  const text = source.toString();
  if (text === "exit") process.exit(1);
  if (text === "null") return null.tokens;
  if (text === "reject") throw new SyntaxError("Unexpected word 'reject'");
  while (text === "hang");
  console.log("noise");
  return words(source);
}

// Blind search would take 2**40 tries.
const chained = (s) => (s[0] === 0x51 && s[1] === 0x7a && s[2] === 0x4b && s[3] === 0x77 && s[4] === 0x4a ? [] : words(s));

const withAMagicWord = (source) => (source.includes("xyzzy-plugh") ? [] : words(source));

module.exports = { inText, words, faulty, chained, withAMagicWord };
