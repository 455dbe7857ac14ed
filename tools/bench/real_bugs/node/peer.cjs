// The target for Jazzer.js. It adds each source on which the releases differ to the file DIVERGED, in hex.
const fs = require("fs");
const [before, after] = ["before", "after"].map(require("./adapters.cjs"));
let log;

module.exports.fuzz = (data) => {
  log ??= fs.openSync(process.env.DIVERGED, "a");
  const text = data.toString();
  if (JSON.stringify(before(text)) !== JSON.stringify(after(text))) fs.writeSync(log, Buffer.from(text).toString("hex") + "\n");
};
