#!/usr/bin/env node
// Installed as bin/tapsight. It runs only if the install script has not replaced it.
const { spawn } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const { findBinary, platformPackage, replaceLauncher } = require("../binary.js");

const binary = findBinary();
if (!binary) {
  console.error(`error: the package ${platformPackage}, which holds the program, is not installed`);
  console.error(
    process.platform === "win32"
      ? "hint: on Windows, install tapsight inside WSL: wsl --install"
      : "hint: install tapsight again with --include=optional. It runs on Linux and macOS, on x64 and arm64",
  );
  process.exit(69);
}
if (fs.lstatSync(process.argv[1]).isSymbolicLink()) replaceLauncher(binary);

const child = spawn(binary, process.argv.slice(2), { stdio: "inherit" });
for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM", "SIGHUP"])) {
  process.on(signal, () => child.kill(signal));
}
child.on("exit", (status, signal) => process.exit(signal ? 128 + os.constants.signals[signal] : status));
