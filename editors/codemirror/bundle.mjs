// Bundles parts.js for the studio, with the licences of all that goes into it. The bundle is kept
// in the repository, so that the studio needs no Node. With --check, it only compares.

import { readFileSync, writeFileSync } from "node:fs";
import { buildSync } from "esbuild";

const folder = "rulesdsl/apps/studio/page/vendor";
const { outputFiles, metafile } = buildSync({
  entryPoints: ["editors/codemirror/parts.js"],
  banner: { js: "// CodeMirror, made by `npm run bundle`. Its licences are in licences.txt." },
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  metafile: true,
  write: false,
});

const packages = Object.keys(metafile.inputs).flatMap(
  (file) => file.match(/node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? [],
);
const licences = [...new Set(packages)].sort().map((home) => {
  const { name, version } = JSON.parse(readFileSync(`${home}/package.json`, "utf8"));
  return `=== ${name} ${version} ===\n\n${readFileSync(`${home}/LICENSE`, "utf8").trim()}\n`;
});

const files = { "codemirror.js": outputFiles[0].text, "licences.txt": licences.join("\n") };
for (const [name, text] of Object.entries(files)) {
  if (!process.argv.includes("--check")) writeFileSync(`${folder}/${name}`, text);
  else if (readFileSync(`${folder}/${name}`, "utf8").replaceAll("\r\n", "\n") !== text) {
    console.error(`${folder}/${name} is out of date. Run \`npm run bundle\`.`);
    process.exitCode = 1;
  }
}
