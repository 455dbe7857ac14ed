// Makes a Node lexer a `server:` for Gram (docs/your-own-lexer.md). Gram puts this folder on NODE_PATH.
//
//     const serve = require("gram-server");   // First: only what is loaded after it guides the engines.
//     const lexer = require("./lexer.js");
//     serve((source) => lexer.tokens(source));
"use strict";
const fs = require("fs");

const guide = process.env.GRAM_GUIDE ? require("./gram-guide.js") : null;

// Standard output is for the answers.
console.log = console.info = console.debug = console.error;

/** `lex` takes a Buffer, and returns or yields objects of the JSON form.
 *
 * With `text` it takes a string, and its `start` and `length` count as the string's indices do. */
module.exports = function serve(lex, { text = false } = {}) {
  for (const source of sources()) {
    let items = [];
    try {
      const given = text ? source.toString() : source;
      const toBytes = text && given.length !== source.length ? inBytes(given) : null;
      for (const item of lex(given)) items.push(JSON.stringify(toBytes ? toBytes(item) : item) + "\n");
    } catch (error) {
      if (!isRejection(error)) throw error;
      items.push(JSON.stringify({ diagnostic: codeOf(error), start: 0, length: 0 }) + "\n");
    }
    write(Buffer.from((guide ? JSON.stringify(guide.take()) + "\n" : "") + items.join("") + "\n"));
  }
};

function* sources() {
  let buffer = Buffer.alloc(1 << 16);
  for (;;) {
    let filled = 0;
    for (let size = 4; filled < size; size = filled < 4 ? 4 : 4 + buffer.readUInt32LE(0)) {
      if (size > buffer.length) buffer = Buffer.concat([buffer], size);
      const count = fs.readSync(0, buffer, filled, buffer.length - filled); // Gram sends one source at a time.
      if (count === 0) return;
      filled += count;
    }
    yield Buffer.from(buffer.subarray(4, filled));
  }
}

function write(bytes) {
  for (let done = 0; done < bytes.length; ) done += fs.writeSync(1, bytes, done);
}

/** Tells what a lexer throws on purpose from what a fault in it throws, such as a TypeError. */
function isRejection(error) {
  return ![TypeError, RangeError, ReferenceError, URIError].some((fault) => error instanceof fault);
}

/** The words that open the message: "Line 1: Unexpected token '#'" gives "unexpected-token". */
function codeOf(error) {
  const words = /[A-Za-z]{3,}(?: [A-Za-z]{3,})?/.exec(String(error?.message ?? error).replace(/^Line \d+/, ""));
  return (words?.[0] ?? "error").toLowerCase().replace(" ", "-");
}

/** Past the end an index counts as one byte, so that a wrong offset stays a wrong one. */
function inBytes(text) {
  const offsets = [0];
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    const isSurrogate = unit >> 11 === 0x1b; // Two of them are four bytes.
    offsets.push(offsets[index] + (unit < 0x80 ? 1 : unit < 0x800 || isSurrogate ? 2 : 3));
  }
  const at = (index) => (index > text.length ? offsets.at(-1) + index - text.length : offsets[index]);
  return (item) => ({ ...item, start: at(item.start), length: at(item.start + item.length) - at(item.start) });
}
