// The rules for all of the project's JavaScript. CommonJS, since only `require` looks in NODE_PATH.
const js = require("@eslint/js");
const globals = require("globals");

module.exports = [
    js.configs.recommended,
    {
        languageOptions: { globals: { ...globals.browser, ...globals.node } },
        rules: { curly: "error", eqeqeq: "error", "no-var": "error", "prefer-const": "error" },
    },
];
