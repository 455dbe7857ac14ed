// The tokens that acorn's parser takes. Its tokenizer alone only guesses whether a `/` starts a regular expression.
// With --fragments, that tokenizer reads what is no program, as most of a fuzzer's inputs are not.
import { isUtf8 } from "node:buffer";
import { keywordTypes, parse, tokenizer, tokTypes as types } from "acorn";

const REJECTED = { diagnostic: "rejected", severity: "error", start: 0, length: 0 };

// acorn reads the last three as names, and ECMAScript reserves them.
const KEYWORDS = new Set([...Object.keys(keywordTypes), "await", "enum", "yield"]);

const KINDS = new Map([
  [types.num, "NUMBER"],
  [types.string, "STRING"],
  [types.regexp, "REGEX"],
  [types.template, "TEMPLATE"],
  [types.invalidTemplate, "TEMPLATE"],
  [types.privateId, "PRIVATE_NAME"],
]);

const options = (sourceType) => ({ ecmaVersion: "latest", sourceType, locations: true });

function parsed(text, sourceType) {
  const onToken = [];
  parse(text, { ...options(sourceType), onToken });
  return onToken;
}

const READINGS = [(text) => parsed(text, "commonjs"), (text) => parsed(text, "module")];
if (process.argv.includes("--fragments")) READINGS.push((text) => [...tokenizer(text, options("script"))]);

function readTokens(text) {
  for (const read of READINGS) {
    try {
      return read(text).filter((token) => token.end > token.start);
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
    }
  }
  return null;
}

function lex(source) {
  const text = source.toString().replace(/^\uFEFF/, "");
  const tokens = isUtf8(source) && readTokens(text);
  if (!tokens) return [REJECTED];
  // acorn counts UTF-16 units. Gram's offsets count bytes, and its columns code points.
  let [at, start, column] = [0, source.length - Buffer.byteLength(text), 0];
  return tokens.map((token, index) => {
    const lineStart = token.start - token.loc.start.column;
    column = (lineStart > at ? 0 : column) + [...text.slice(Math.max(at, lineStart), token.start)].length;
    start += Buffer.byteLength(text.slice(at, token.start));
    at = token.start;
    const spelling = text.slice(token.start, token.end);
    const place = { start, length: Buffer.byteLength(spelling), line: token.loc.start.line, column };
    return { kind: kind(token, spelling, tokens[index - 1]), ...place, literal_hex: literal(token, spelling) };
  });
}

// A reserved word is a name after `.` and `?.`. Elsewhere, as in `{ if: 1 }`, it is left to a parser to say so.
function kind(token, spelling, before) {
  if (token.type !== types.name && !token.type.keyword) return KINDS.get(token.type) ?? "SYMBOL";
  const isProperty = before?.type === types.dot || before?.type === types.questionDot;
  return KEYWORDS.has(spelling) && !isProperty ? "KEYWORD" : "IDENT";
}

function literal({ type, value }, spelling) {
  if (type === types.num) return number(value, spelling.replaceAll("_", ""))?.toString("hex");
  if (type === types.string || type === types.template) return Buffer.concat([...value].map(utf8)).toString("hex");
}

function number(value, spelling) {
  if (typeof value === "number" && !/^0x/i.test(spelling) && /[.e]/i.test(spelling)) {
    const bits = Buffer.alloc(8);
    bits.writeDoubleBE(value);
    return Number.isFinite(value) ? Buffer.from(bits.toString("hex")) : null;
  }
  // acorn rounds a large integer to a double, and Gram gives it exactly.
  const isExact = typeof value === "bigint" || Number.isSafeInteger(value);
  const integer = BigInt(isExact ? value : spelling.replace(/^0(?=[0-7]+$)/, "0o"));
  return integer < 2n ** 64n ? Buffer.from(integer.toString()) : null;
}

// A lone surrogate keeps its three-byte form (7.8).
function utf8(character) {
  if (character.isWellFormed()) return Buffer.from(character);
  const unit = character.charCodeAt(0);
  return Buffer.from([0xed, 0x80 | ((unit >> 6) & 0x3f), 0x80 | (unit & 0x3f)]);
}

let input = Buffer.alloc(0);
for await (const chunk of process.stdin) {
  input = Buffer.concat([input, chunk]);
  while (input.length >= 4 && input.length >= 4 + input.readUInt32LE()) {
    const end = 4 + input.readUInt32LE();
    const lines = lex(input.subarray(4, end)).map((item) => `${JSON.stringify(item)}\n`);
    process.stdout.write(`${lines.join("")}\n`);
    input = input.subarray(end);
  }
}
