import { spawnSync } from "node:child_process";

/** The Debian packages that the interop tests call, play or compare with. */
const PEERS = [
  "sip-tester",
  "baresip-core",
  "asterisk-core-sounds-en-wav",
  "ffmpeg",
  "iproute2",
  "chromium",
  "kamailio",
  "kamailio-tls-modules",
  "kamailio-websocket-modules",
  "rtpengine-daemon",
  "coturn",
  "tshark",
  "tcpdump",
  "openssl",
  "python3-websockets",
];

function isInstalled(name) {
  const { stdout } = spawnSync("dpkg-query", ["--show", "--showformat=${db:Status-Status}", name], {
    encoding: "utf8",
  });
  return stdout === "installed";
}

function aptGet(...args) {
  const [command, ...rest] = [...(process.getuid?.() === 0 ? [] : ["sudo"]), "env", "DEBIAN_FRONTEND=noninteractive"];
  spawnSync(command, [...rest, "apt-get", ...args], { stdio: "inherit" });
}

/** Installs whichever of the packages are missing, or throws. */
export function installPeers(packages = PEERS) {
  const missing = () => packages.filter((name) => !isInstalled(name));
  if (missing().length === 0) return;
  aptGet("update");
  aptGet("install", "--yes", "--no-install-recommends", ...missing());
  if (missing().length === 0) return;
  throw new Error(
    `The interop tests need Debian or Ubuntu, and packages that could not be installed. Run: sudo apt-get install ${missing().join(" ")}`,
  );
}
