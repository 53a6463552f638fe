// Finding and compiling 270 small modules would be half of what `sidetone validate` takes, so it is built as one file.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { build } from "esbuild";

const ENTRY = "app/cli/validate.ts";
/** An error is known by its class, and the package's root by where that file lies, so neither may be copied. */
const SHARED = ["rig/model/errors.ts", "app/package-root.ts"];

export async function bundleValidate(root) {
  const fromRoot = (file) => relative(root, file).replaceAll("\\", "/");
  const plugin = {
    name: "validate",
    setup({ onResolve, onLoad }) {
      onResolve({ filter: /^\.|^[\w@]/ }, ({ path, kind, importer, resolveDir }) => {
        const isForCalls = kind === "dynamic-import" && fromRoot(importer) !== ENTRY;
        if (!path.startsWith(".")) return isForCalls ? { external: true } : undefined;
        const file = fromRoot(join(resolveDir, path));
        if (isForCalls || SHARED.includes(file)) return { external: true, path: `../../${file.replace(/ts$/, "js")}` };
      });
      // Only in this form can the parts of zod that are not used, such as its 50 locales, be left out.
      onLoad({ filter: /\.ts$/ }, ({ path }) => ({
        loader: "ts",
        contents: readFileSync(path, "utf8").replace('import { z } from "zod"', 'import * as z from "zod"'),
      }));
    },
  };
  const { metafile, outputFiles } = await build({
    absWorkingDir: root,
    entryPoints: [ENTRY],
    outfile: "dist/app/cli/validate.js",
    bundle: true,
    // As for a browser, which gets the ES modules of `yaml`.
    platform: "neutral",
    mainFields: ["module", "main"],
    external: ["node:*"],
    target: "node20",
    minifySyntax: true,
    metafile: true,
    write: false,
    plugins: [plugin],
  });
  const packages = Object.keys(metafile.inputs).flatMap(
    (path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? [],
  );
  const licences = [...new Set(packages)].map((folder) => {
    const file = readdirSync(join(root, folder)).find((name) => /^licen[cs]e/i.test(name));
    return `/*! Includes ${folder.replace(/.*node_modules\//, "")}.\n${readFileSync(join(root, folder, file), "utf8")}*/\n`;
  });
  writeFileSync(outputFiles[0].path, outputFiles[0].text + licences.join(""));
}
