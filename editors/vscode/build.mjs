// Writes to dist/ what the .vsix holds: the bundle, and the licences of the code in it.
import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import lock from "./package-lock.json" with { type: "json" };

/**
 * @param {string} folder an installed package
 * @param {string} version
 */
function notice(folder, version) {
  const licences = readdirSync(folder).filter((name) => /^(licen[cs]e|notice|thirdpartynotices)/i.test(name));
  if (licences.length === 0) {
    throw new Error(`${folder} has no licence file`);
  }
  const title = `${folder.replace(/^.*node_modules\//, "")}@${version}`;
  return licences.map((name) => `\n======== ${title}: ${name} ========\n\n${readFileSync(join(folder, name), "utf8")}`);
}

await build({
  entryPoints: ["src/extension.ts"],
  outfile: "dist/extension.js",
  bundle: true,
  minify: true,
  platform: "node",
  target: "node20",
  external: ["vscode"],
});

// esbuild's list of inputs would miss some packages: minimatch ships with its dependencies inlined.
const notices = Object.entries(lock.packages)
  .filter(([folder, entry]) => folder !== "" && !("dev" in entry))
  .flatMap(([folder, { version }]) => notice(folder, version))
  .join("");
writeFileSync("dist/THIRD_PARTY_NOTICES", `extension.js bundles the npm packages below.\n${notices}`);
copyFileSync("../../LICENSE", "dist/LICENSE");
