import { createRequire } from "node:module";
import { URL } from "node:url";

const js = createRequire(new URL("../../../../editors/vscode/", import.meta.url))("@eslint/js");
const browserGlobals = ["document", "location", "history", "addEventListener", "setTimeout", "clearTimeout", "DocumentFragment"];

export default [
  js.configs.recommended,
  {
    files: ["*.js"],
    languageOptions: {
      sourceType: "script",
      globals: Object.fromEntries(browserGlobals.map((name) => [name, "readonly"])),
    },
    rules: {
      eqeqeq: "error",
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property, message: "Names must stay text." })),
      ],
    },
  },
];
