import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["build", ".venv"] },
  js.configs.recommended,
  {
    // The files of each folder share one scope. tsc checks the names that they use from each other.
    files: ["lab/**/*.js", "src/**/*.js"],
    languageOptions: { sourceType: "script", globals: globals.browser },
    rules: { "no-undef": "off", "no-unused-vars": ["error", { vars: "local" }] },
  },
  {
    files: ["agents/**/*.js", "lab/**/*.mjs", "lab/vite/**/*.js"],
    languageOptions: { sourceType: "module", globals: globals.browser },
  },
  { files: ["agents/web/*.js"], rules: { "no-nested-ternary": "error" } },
  {
    files: ["lab/**/*.jsx", "lab/expo/*.js"],
    languageOptions: { sourceType: "module", globals: globals.browser, parserOptions: { ecmaFeatures: { jsx: true } } },
    rules: { "no-unused-vars": ["error", { varsIgnorePattern: "^[A-Z]" }] },
  },
  { files: ["packaging/npm/**/*.js"], languageOptions: { sourceType: "commonjs", globals: globals.node } },
  { files: ["lab/mcp/*.mjs", "lab/vite/*.mjs", "tests/agent/*.mjs"], languageOptions: { globals: globals.node } },
];
