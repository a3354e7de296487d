// Writes to dist/ what the .vsix holds: the bundle, and the licences of the code in it.
import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "esbuild";

/** @param {string} folder an installed package */
function notice(folder) {
  const licences = readdirSync(folder).filter((name) => /^(licen[cs]e|notice|thirdpartynotices)/i.test(name));
  if (licences.length === 0) {
    throw new Error(`${folder} has no licence file`);
  }
  return licences
    .map((name) => `\n======== ${basename(folder)}: ${name} ========\n\n${readFileSync(join(folder, name), "utf8")}`)
    .join("");
}

const { metafile } = await build({
  entryPoints: ["src/extension.ts"],
  outfile: "dist/extension.js",
  bundle: true,
  minify: true,
  platform: "node",
  target: "node20",
  external: ["vscode"],
  metafile: true,
});

const packageFolder = /^.*node_modules\/(@[^/]+\/)?[^/]+/;
const bundled = new Set(Object.keys(metafile.inputs).flatMap((file) => packageFolder.exec(file)?.[0] ?? []));
const notices = [...bundled].sort().map(notice).join("");
writeFileSync("dist/THIRD_PARTY_NOTICES", `extension.js bundles the npm packages below.\n${notices}`);
copyFileSync("../../LICENSE", "dist/LICENSE");
