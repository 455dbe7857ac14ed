// Serves the module that is named: node adapter.cjs reference.cjs. Gram puts gram-server on NODE_PATH.
const serve = require("gram-server"); // First: only what is loaded after it guides the fuzzer.

serve(require(`./${process.argv[2]}`), { text: true });
