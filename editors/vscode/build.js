// Fills dist/ with all that the .vsix holds: one script, and the licences of what is in it.
import { copyFileSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

rmSync("dist", { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: ["src/extension.js"],
  outfile: "dist/extension.cjs",
  bundle: true,
  external: ["vscode"],
  platform: "node",
  target: "node20",
  metafile: true,
});

for (const name of ["LICENSE-APACHE", "LICENSE-MIT"]) copyFileSync(join("../..", name), join("dist", name));

const packageFolder = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;
const bundled = new Set(Object.keys(metafile.inputs).flatMap((file) => file.match(packageFolder) ?? []));
const notices = [...bundled].sort().map((folder) => {
  const { name, version } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const licence = readdirSync(folder).find((file) => /^licen[cs]e/i.test(file));
  if (!licence) throw new Error(`${name} is bundled, but has no licence file`);
  return `==== ${name} ${version} ====\n\n${readFileSync(join(folder, licence), "utf8")}`;
});
writeFileSync("dist/THIRD-PARTY-LICENSES", notices.join("\n"));
