// Builds a mediasoup worker for the tests, from the source in its npm package and Debian's libraries.
// mediasoup's own install script fetches from GitHub, which CI cannot reach. Run by itself, this prints the worker's path.
import { execFile } from "node:child_process";
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { installPeers } from "./install-peers.mjs";
import { cacheFolder } from "./tools.mjs";

const TOOLS = ["g++", "flatbuffers-compiler", "pkg-config"];
const LIBRARIES = ["libssl-dev", "libuv1-dev", "libsrtp2-dev", "libusrsctp-dev", "libabsl-dev", "libflatbuffers-dev"];
const LINKED = ["openssl", "libuv", "libsrtp2", "usrsctp", "absl_flat_hash_map", "absl_strings", "absl_optional"];
/** A file's statics, and libwebrtc's constants. */
const PRIVATE_NAMES = [/^\t?(?:\w+ )?static [^({=[;]*?(\w+) ?[({=[;]/gm, /\b(k[A-Z]\w+) =/g];

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const read = (path) => readFileSync(path, "utf8");
const source = here("../node_modules/mediasoup/worker");
const libwebrtc = join(source, "deps/libwebrtc");
const { version } = JSON.parse(read(here("../node_modules/mediasoup/package.json")));
const worker = join(cacheFolder, `mediasoup-${version}`, "mediasoup-worker");

function sourcesIn(folder, list) {
  const listed = read(join(folder, "meson.build")).split(`${list} = [`)[1].split("]")[0];
  return [...listed.matchAll(/'(.+\.(?:cpp|cc))'/g)].map(([, path]) => read(join(folder, path)));
}

const mended = (text) =>
  text
    // This callback says yes when OpenSSL asks if kernel TLS is on, and Debian's OpenSSL then crashes the worker.
    .replace("(operationType == BIO_CB_RETURN) ?", "(operationType & BIO_CB_RETURN) ?")
    // The first header has no include guard. The second has one, and includes it.
    .replace("Codecs/DependencyDescriptor.hpp", "Codecs/PayloadDescriptorHandler.hpp");

/** Most of the compiler's time goes on headers, so files are joined, unless two have a private name in common. */
function joined(texts) {
  const units = [];
  // A template is specialised before it is used.
  const specialises = (text) => Number(text.includes("template<>"));
  for (const text of texts.toSorted((a, b) => specialises(b) - specialises(a))) {
    const names = PRIVATE_NAMES.flatMap((pattern) => [...text.matchAll(pattern)].map(([, name]) => name));
    let unit = units.find(({ taken }) => !names.some((name) => taken.includes(name)));
    if (!unit) {
      unit = { taken: [], text: "" };
      units.push(unit);
    }
    unit.taken.push(...names);
    unit.text += `#undef MS_CLASS\n${text}\n`;
  }
  return units.map(({ text }) => text);
}

async function build(folder, jobs) {
  const run = (command, ...args) => promisify(execFile)(command, args, { cwd: folder, maxBuffer: 2 ** 26 });
  const schemas = readdirSync(join(source, "fbs")).filter((name) => name.endsWith(".fbs"));
  const style = ["--cpp", "--cpp-field-case-style", "lower", "--reflect-names", "--scoped-enums"];
  await run(
    "flatc",
    ...style,
    "--filename-suffix",
    "",
    "-o",
    "FBS",
    ...schemas.map((name) => join(source, "fbs", name)),
  );
  copyFileSync(here("mediasoup-srtp.h"), join(folder, "srtp.h"));

  const units = [
    ...joined([...sourcesIn(source, "common_sources").map(mended), read(join(source, "src/main.cpp"))]),
    ...joined(sourcesIn(libwebrtc, "libwebrtc_sources")),
  ];
  const includes = [".", join(source, "include"), libwebrtc, join(libwebrtc, "libwebrtc")].map((path) => `-I${path}`);
  const flags = ["-std=c++17", "-O0", "-w", "-pipe", "-DNDEBUG", "-DMS_LITTLE_ENDIAN", "-DMS_EXECUTABLE", ...includes];
  const waiting = [...units.entries()];
  const compileSome = async () => {
    while (waiting.length > 0) {
      const [index, text] = waiting.shift();
      writeFileSync(join(folder, `${index}.cpp`), text);
      await run("g++", ...flags, "-c", `${index}.cpp`);
    }
  };
  await Promise.all(Array.from({ length: jobs }, compileSome));

  const { stdout } = await run("pkg-config", "--libs", ...LINKED);
  const objects = units.map((_, index) => `${index}.o`);
  await run("g++", "-s", "-o", "worker", ...objects, "-pthread", "-lflatbuffers", ...stdout.trim().split(/\s+/));
  renameSync(join(folder, "worker"), worker);
}

/** Gives the worker's path, for MEDIASOUP_WORKER_BIN. It is built once for each version of mediasoup. */
export async function installMediasoupWorker(jobs = availableParallelism()) {
  // The worker needs the libraries to run as well.
  installPeers([...TOOLS, ...LIBRARIES]);
  if (existsSync(worker)) return worker;
  console.error(`Building a mediasoup worker, which takes a minute or two, as ${worker}.`);
  mkdirSync(join(worker, ".."), { recursive: true });
  const folder = mkdtempSync(`${worker}-build-`);
  try {
    await build(folder, jobs);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
  return worker;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) console.log(await installMediasoupWorker());
