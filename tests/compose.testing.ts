// Runs the commands of docker-compose.yml as plain processes, each with an address of its own on a private bridge.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { packageRoot } from "../app/package-root.ts";
import { cacheFolder } from "../scripts/tools.mjs";
import { installCompose, installValkey } from "./interop/valkey/install.mjs";
import { project } from "./sidetone.testing.ts";
import { until } from "./workers.testing.ts";

/** As Compose reads it, with every profile, and with no variable but these. */
export function composeConfig(variables) {
  const args = ["--env-file", "/dev/null", "--profile", "*", "config", "--format", "json"];
  const options = { cwd: packageRoot, env: { PATH: process.env.PATH, ...variables }, stdio: "pipe" };
  return JSON.parse(execFileSync(installCompose(), args, options));
}

/** Resolves once every service that has no profile passes its own health check. */
export async function composeUp(variables) {
  const { path, folder } = project();
  const containers = Object.entries(composeConfig(variables).services)
    .filter(([, { profiles }]) => !profiles)
    .flatMap(([name, service]) =>
      Array.from({ length: service.deploy?.replicas ?? 1 }, (_, index) => ({
        ...service,
        name: service.deploy ? `${name}-${index + 1}` : name,
      })),
    );
  const inNetwork = await privateNetwork(
    containers.map(({ name }) => name),
    path("hosts"),
  );
  for (const name of ["bin", "data"]) mkdirSync(path(name));
  const launcher = `#!/bin/sh\nexec "${process.execPath}" "${join(packageRoot, "dist/app/cli/bin.js")}" "$@"\n`;
  writeFileSync(path("bin/sidetone"), launcher, { mode: 0o755 });
  const mounted = (text) => text.replace(/(?<![\w/])\/(?:project|data)\b/g, (target) => folder + target);
  for (const { source, target } of containers.flatMap(({ volumes = [] }) => volumes)) {
    if (target !== "/project") continue;
    cpSync(source, path(target), { recursive: true });
    for (const file of readdirSync(source).map((name) => path(`${target}/${name}`))) {
      writeFileSync(file, mounted(readFileSync(file, "utf8")));
    }
  }

  function exec(name, command) {
    const { environment } = containers.find((each) => each.name === name);
    const PATH = [path("bin"), dirname(installValkey()), process.env.PATH].join(":");
    const [program, ...args] = [...inNetwork(name), ...command.map((word) => mounted(word).replaceAll("$$", "$"))];
    const env = { ...environment, PATH, HOSTNAME: name, NO_COLOR: "1", SIDETONE_CACHE: cacheFolder };
    const child = spawn(program, args, { cwd: path("data"), env });
    onTestFinished(() => void child.kill("SIGKILL"));
    const output = { stdout: "", stderr: "" };
    for (const stream of Object.keys(output)) child[stream].on("data", (text) => (output[stream] += text));
    return { child, output, done: once(child, "close").then(([code]) => ({ code, ...output })) };
  }
  async function isHealthy(name) {
    const [form, ...words] = containers.find((each) => each.name === name).healthcheck.test;
    return (await exec(name, form === "CMD-SHELL" ? ["sh", "-c", ...words] : words).done).code === 0;
  }
  const running = {};
  for (const dependent of [false, true]) {
    const starting = containers.filter(({ depends_on }) => Boolean(depends_on) === dependent);
    for (const { name, command } of starting) running[name] = exec(name, command);
    for (const { name } of starting) {
      const { child, output } = running[name];
      await until(async () => child.exitCode !== null || (await isHealthy(name)), 20 * 60_000);
      if (child.exitCode !== null) throw new Error(`${name} has stopped. ${output.stdout}${output.stderr}`);
    }
  }
  return { running, exec, isHealthy, read: (file) => readFileSync(mounted(file), "utf8") };
}

/** Nothing in it can reach, or be reached from, this machine's own networks. It gives the words that enter a host. */
async function privateNetwork(names, hostsFile) {
  const addressOf = (index) => `172.30.0.${index + 2}`;
  const hosts = names.map((name, index) => `${addressOf(index)} ${name}\n`);
  writeFileSync(hostsFile, `127.0.0.1 localhost\n${hosts.join("")}`);
  const script = [
    `mount -t tmpfs none /run && mount --bind "${hostsFile}" /etc/hosts`,
    "ip link add name hub up type bridge",
    ...names.flatMap((name, index) => [
      `ip netns add ${name}`,
      `ip link add name port${index} master hub up type veth peer name eth0 netns ${name}`,
      `ip -n ${name} address add ${addressOf(index)}/24 dev eth0`,
      `ip -n ${name} link set eth0 up && ip -n ${name} link set lo up`,
    ]),
    "echo ready && exec cat",
  ];
  const isRoot = process.getuid() === 0;
  const args = [...(isRoot ? [] : ["--map-root-user"]), "--net", "--mount", "sh", "-c", script.join(" && ")];
  const holder = spawn("unshare", args, { stdio: ["pipe", "pipe", "inherit"] });
  onTestFinished(() => void holder.kill());
  await Promise.race([once(holder.stdout, "data"), once(holder, "exit")]);
  if (holder.exitCode !== null) throw new Error("This test needs Linux's network namespaces, with veth and bridges.");
  const asUser = isRoot ? [] : ["--user", "--preserve-credentials"];
  const enter = ["nsenter", `--target=${holder.pid}`, ...asUser, "--net", "--mount", "--wd=."];
  return (name) => [...enter, "ip", "netns", "exec", name];
}
