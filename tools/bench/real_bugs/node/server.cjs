// Serves one release to Gram: node server.cjs before
const serve = require("gram-server");

serve(require("./adapters.cjs")(process.argv[2]), { text: true });
