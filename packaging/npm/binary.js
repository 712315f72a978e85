const fs = require("node:fs");
const path = require("node:path");

const platformPackage = `tapsight-${process.platform}-${process.arch}`;

/**
 * The program in this machine's optional package, if that is installed.
 * @returns {string | undefined}
 */
function findBinary() {
  try {
    return require.resolve(`${platformPackage}/bin/tapsight`);
  } catch {
    return undefined;
  }
}

/**
 * Replaces the launcher with a link to the program, so that later calls do not start Node.
 * @param {string} binary
 */
function replaceLauncher(binary) {
  const folder = path.join(__dirname, "bin");
  const link = path.join(folder, `link-${process.pid}`);
  try {
    fs.symlinkSync(path.relative(folder, binary), link);
    fs.renameSync(link, path.join(folder, "tapsight"));
  } catch {
    // The folder is read-only. The launcher still works.
  }
}

module.exports = { findBinary, platformPackage, replaceLauncher };
