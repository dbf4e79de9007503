import js from "@eslint/js";
import globals from "globals";

const SETS_MARKUP = "/^(innerHTML|outerHTML|insertAdjacentHTML)$/";

export default [
  js.configs.recommended,
  {
    files: ["assets/**"],
    languageOptions: { globals: globals.browser },
    rules: {
      "no-restricted-syntax": [
        "error",
        {
          selector: `Identifier[name=${SETS_MARKUP}]`,
          message: "Build elements with dom.js, so that text stays text.",
        },
      ],
    },
  },
  { files: ["browser-tests/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
