// Has each CommonJS module that is loaded from now on count its branches, and collects its constants.
//
// V8's own coverage would do without a parser, but takes 300 to 900 µs to read, which is many times what an input takes.
"use strict";
const Module = require("module");

const LONGEST_WORD = 32;

const acorn = parser();
const counts = []; // By branch.
let taken = []; // The branches that have a count.
const words = new Set();
const patterns = new Set();

// Wraps a condition. Its branches are `branch` if it is false, and the next if it is true.
globalThis.__gram = (branch, value) => {
  if (value) branch++;
  if (counts[branch]++ === 0) taken.push(branch);
  return value;
};

/** What to tell Gram since the last call. A branch that is taken once, twice, a few times or often is four features. */
exports.take = () => {
  const coverage = taken.map((branch) => 4 * branch + (counts[branch] < 3 ? counts[branch] - 1 : counts[branch] < 8 ? 2 : 3));
  for (const branch of taken) counts[branch] = 0;
  const told = words.size + patterns.size > 0 ? { coverage, words: [...words], patterns: [...patterns] } : { coverage };
  taken = [];
  words.clear();
  patterns.clear();
  return told;
};

const compile = Module.prototype._compile;
Module.prototype._compile = function (code, ...rest) {
  return compile.call(this, acorn ? instrumented(code) : code, ...rest);
};

/** Node holds a copy of acorn. The project's own is left alone, since it may be the lexer. */
function parser() {
  const wasQuiet = process.noDeprecation;
  try {
    process.noDeprecation = true;
    const exported = {};
    new Function("exports", "module", process.binding("natives")["internal/deps/acorn/acorn/dist/acorn"])(exported, {});
    return exported.parse ? exported : null;
  } catch {
    return null;
  } finally {
    if (!wasQuiet) process.noDeprecation = false;
  }
}

/** Adds no line, so that a stack trace names the true one. */
function instrumented(code) {
  const insertions = [];
  try {
    visit(acorn.parse(code, { ecmaVersion: "latest", allowReturnOutsideFunction: true }), insertions);
  } catch {
    return code; // Node will say what is wrong with it, if anything is.
  }
  insertions.sort((one, other) => one.at - other.at);
  const pieces = insertions.map(({ at, text }, index) => code.slice(insertions[index - 1]?.at, at) + text);
  return pieces.join("") + code.slice(insertions.at(-1)?.at);
}

function visit(node, insertions) {
  if (node.type === "Literal" && typeof node.value === "string" && node.value.length <= LONGEST_WORD) words.add(node.value);
  if (node.regex) patterns.add(node.regex.pattern);
  const condition = node.type === "LogicalExpression" ? node.left : node.type === "SwitchCase" ? null : node.test;
  if (node.type === "SwitchCase" && node.consequent.length > 0)
    insertions.push({ at: node.consequent[0].start, text: ` __gram(${newBranches()});` });
  for (const child of Object.values(node).flat()) {
    if (typeof child?.type !== "string") continue;
    if (child === condition) insertions.push({ at: child.start, text: ` __gram(${newBranches()},(` });
    visit(child, insertions);
    if (child === condition) insertions.push({ at: child.end, text: "))" });
  }
}

function newBranches() {
  return counts.push(0, 0) - 2;
}
