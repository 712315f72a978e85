const { findBinary, replaceLauncher } = require("./binary.js");

// npm puts a link on PATH. pnpm and Yarn put a script there that hands the launcher to Node, so theirs must stay.
const binary = findBinary();
if (binary && process.env.npm_config_user_agent?.startsWith("npm/")) replaceLauncher(binary);
