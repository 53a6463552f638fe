import { Command, CommanderError, Help, InvalidArgumentError, Option } from "commander";
import { fieldsOf, RigError } from "../../rig/model/errors.ts";
import { packageVersion } from "../package-root.ts";
import { DEFAULT_DATA_FOLDER } from "../run-options.ts";
import { EXIT, type Host } from "./host.ts";

/** The flags that several commands take, so that each has the same words wherever it stands. */
const FLAG = {
  agent: ["--agent <agent>", "an agent file, a sip: URI or a URL"],
  channel: ["--channel <name>", "only this channel (repeatable)", each],
  style: ["--style <name>", "calm (the default), frustrated, confused or hurried (repeatable)", each],
  line: ["--line <name>", "clean (the default), a preset, or one of the pack's lines (repeatable)", each],
  full: ["--full", "every scenario and style, with the holdout"],
  quick: ["--quick", "only the critical set, what last failed, and what a change affects"],
  concurrency: ["--concurrency <n>", "calls at once (default: by the machine's cores)", wholeNumber],
  rate: ["--rate <n>", "new calls a minute on a channel (default: 30 beyond this machine)", wholeNumber],
  seed: ["--seed <n>", "reproduce the wording and noise that went with this seed", wholeNumber],
  hypothesis: ["--hypothesis <text>", "what the change was meant to do, to store with the comparison"],
  json: ["--json <file>", "write the report as JSON"],
  markdown: ["--markdown <file>", "write the report as Markdown, for a pull request"],
  html: ["--html <file>", "write the calls as one page, with audio"],
  defect: ["--defect <name>", "switch a fault on (repeatable)", each],
  host: ["--host <address>", "the address to listen on", "127.0.0.1"],
  textOnly: ["--text-only", "serve only the text channel, which needs no speech models"],
} as const;

/** What each code means, by command. */
const EXIT_CODES = {
  sidetone: {
    passed: "it passed, or it was done",
    failed: "a finding, such as a failed call",
    badInput: "bad input",
    undecided: "it cannot tell, or the rig itself failed",
  },
  demo: {
    passed: "the planted fault was found, and nothing else failed",
    failed: "a call failed in another way",
    badInput: "bad input",
    undecided: "none did, but it did not go as planted",
  },
  doctor: { passed: "no problem was found", failed: "a problem was found", badInput: "bad input" },
  draft: {
    passed: "the pack was written",
    badInput: "bad input; the pack is as it was",
    undecided: "the model stopped, or gave no scenario; drafting again goes on from there",
  },
  prove: {
    passed: "it is proved, though there may be warnings",
    failed: "damage went unnoticed, a requirement cannot fail, or there is another gap",
    badInput: "bad input",
    undecided: "no such gap, but a requirement could not be tried",
  },
  run: {
    passed: "every requested call passed, exploratory ones aside",
    failed: "at least one call failed, or something regressed",
    badInput: "bad input; nothing was dialled",
    undecided: "none failed, but a call or the comparison was not decided",
  },
  replay: {
    passed: "100 turns or more were replayed, and none differs",
    failed: "a turn's words or tools differ",
    badInput: "bad input; nothing was dialled",
    undecided: "none differs, but there were too few, or some were not decided",
  },
  compare: {
    passed: "there was enough to compare, and nothing regressed",
    failed: "something regressed",
    badInput: "bad input",
    undecided: "it cannot tell, or the runs are not comparable",
  },
  qualify: {
    passed: "ship, or a quick check passed",
    failed: "do not ship: a finding about the agent",
    badInput: "bad input; nothing was dialled",
    undecided: "it cannot tell",
  },
  improve: {
    passed: "the full check passes, with the chosen change or with none",
    failed: "it still fails, or it exposed the change",
    badInput: "bad input; nothing was run",
    undecided: "it cannot tell, as when the set-up failed",
  },
  reassess: {
    passed: "nothing newly fails, or is newly undecided",
    failed: "a call or a required check newly fails",
    badInput: "bad input; nothing was stored",
    undecided: "none does, but some are newly undecided, or could not be reassessed",
  },
  import: {
    passed: "every new call passed, or none was new",
    failed: "at least one new call failed",
    badInput: "bad input; nothing was imported",
    undecided: "none failed, but some were inconclusive, or could not be imported",
  },
} satisfies Record<string, Partial<Record<keyof typeof EXIT, string>>>;

/** Runs one command and gives its exit code. Each command's code is loaded only when it runs. */
export async function main(host: Host): Promise<number> {
  let code: number = EXIT.passed;
  const program = new Command("sidetone")
    .description("Phones a voice agent and says whether it did its job.")
    .version(packageVersion)
    .exitOverride()
    .enablePositionalOptions()
    .helpCommand(false)
    // Nearly every command has options, and without that word the list is narrow enough to wrap.
    .configureHelp({ subcommandTerm: (command) => new Help().subcommandTerm(command).replace(" [options]", "") })
    .showHelpAfterError("Add --help to see how it is used.")
    .configureOutput({ writeOut: (text) => host.stdout.write(text), writeErr: (text) => host.stderr.write(text) })
    .addHelpText("after", exitCodes("sidetone"));
  defineCommands(program, host, (exitCode) => (code = exitCode));
  try {
    await program.parseAsync(host.args, { from: "user" });
    return code;
  } catch (error) {
    return explain(error, host);
  }
}

function defineCommands(program: Command, host: Host, exit: (code: number) => void): void {
  const pack = "a YAML or JSON file, a folder holding pack.yaml, or the name of a shipped pack";

  program.commandsGroup("Start:");
  const demo = withData(
    program.command("demo").description("find a planted fault in the reference agent, on all five channels"),
  ).addHelpText("after", exitCodes("demo"));
  demo.action(async (flags) => exit(await (await import("./demo.ts")).demo(flags, host)));
  demo
    .command("agent")
    .description("run the reference agent until Ctrl-C, to try packs against it")
    .option("--business <name>", "order-status or ride-booking", "order-status")
    .option(...FLAG.defect)
    .option(...FLAG.host)
    .option("--port <n>", "the HTTP and WebSocket port", wholeNumber, 8700)
    .option("--sip-port <n>", "the SIP port", wholeNumber, 5070)
    .option("--world <url>", "where the rig serves the tools", "http://127.0.0.1:8701")
    .option(...FLAG.textOnly)
    .option("--all-channels", "print an agent file that also has other codecs, SRTP, keys, outbound calls and a room")
    .option("--dial-anywhere", "let its webhook place calls and join rooms beyond this machine")
    .action(async (flags) => exit(await (await import("./demo-agent.ts")).demoAgent(flags, host)));
  demo
    .command("copilot")
    .description("run the reference copilot until Ctrl-C, to try the pack copilot against it")
    .option(...FLAG.defect)
    .option(...FLAG.host)
    .option("--port <n>", "the WebSocket port", wholeNumber, 8710)
    .option(...FLAG.textOnly)
    .action(async (flags) => exit(await (await import("./demo-copilot.ts")).demoCopilot(flags, host)));
  program
    .command("init")
    .description("write a commented starter pack and agent file")
    .argument("[folder]", "where to write them", ".")
    .action(async (folder) => exit(await (await import("./init.ts")).init(folder, host)));
  withData(program.command("doctor").description("check this machine and an agent's addresses, and name each cure"))
    .option("--agent <agent>", "an agent file, a sip: URI or a URL; no call is placed")
    .option("--calibrate", "time calls to a responder with known delays, and print the rig's error")
    .addHelpText("after", exitCodes("doctor"))
    .action(async (flags) => exit(await (await import("./doctor.ts")).doctor(flags, host)));

  program.commandsGroup("Write a pack:");
  program
    .command("draft")
    .description("write a pack from a business brief, or bring a drafted one up to date")
    .argument("<brief>", "what the agent must and must not do, in Markdown or plain text")
    .requiredOption("--out <dir>", "the pack's folder; your edits in it are kept")
    .option("--tools <file>", "the agent's tools, as OpenAI tools or OpenAPI 3")
    .option("--prompt <file>", "the agent's prompt, to list where it departs from the brief")
    .option("--agent <file>", "an agent file that names a model; without one, only a skeleton is written")
    .option("--stress <n>", "the most stress cases, up to 20", wholeNumber, 12)
    .addHelpText("after", exitCodes("draft"))
    .action(async (brief, flags) => exit(await (await import("./draft.ts")).draft(brief, flags, host)));
  program
    .command("validate")
    .description("check a pack without dialling")
    .argument("<pack>", pack)
    .option("--agent <file>", "check this agent file too")
    .action(async (reference, flags) => exit(await (await import("./validate.ts")).validate(reference, flags, host)));
  const prove = program
    .command("prove")
    .description("damage passing calls, and list what no check notices and what the pack leaves out")
    .argument("<pack>", pack)
    .option("--agent <file>", "an agent file, for its judge; nothing is dialled")
    .option("--built", "build every call from its scenario, and use none that is stored")
    .option("--verbose", "also list each scenario's call, and what made each requirement fail")
    .option(...FLAG.json)
    .option(...FLAG.markdown)
    .addHelpText("after", exitCodes("prove"));
  withData(prove).action(async (reference, flags) =>
    exit(await (await import("./prove.ts")).prove(reference, flags, host)),
  );

  program.commandsGroup("Call:");
  const run = program
    .command("run")
    .description("phone an agent with a pack's scenarios")
    .argument("<pack>", pack)
    .requiredOption(...FLAG.agent)
    .option(...FLAG.channel)
    .option("--scenario <id>", "only this scenario (repeatable)", each)
    .option("--tag <name>", "only scenarios with this tag (repeatable)", each)
    .option(...FLAG.style)
    .option(...FLAG.line)
    .option(...FLAG.quick)
    .option("--tool <name>", "with --quick, also the scenarios that use this tool (repeatable)", each)
    .option(...FLAG.full)
    .option("--repeat <n>", "make each call this many times, and report consistency", wholeNumber)
    .option("--sweep <what>", "find where calls fail: snr, loss, barge-in, concurrency, or as snr=20,10,0", once)
    .option(...FLAG.concurrency)
    .option("--transcribe-after", "take scripted turns by energy alone, so that hundreds of calls fit on a machine")
    .option(...FLAG.rate)
    .option("--dry-run", "show the calls and minutes, and dial nothing")
    .addOption(
      new Option("--watch", "run again whenever the pack or the agent's files change, until Ctrl-C").conflicts(
        "dryRun",
      ),
    )
    .addOption(new Option("--resume", "make just the calls that this same command left unfinished").conflicts("watch"))
    .option("--baseline [run]", "compare with the accepted run, or this one, and confirm suspects with fresh repeats")
    .option("--against <other>", "the same against a live baseline: another channel, or another agent")
    .option("--no-control", "with --against, do not call the baseline twice to show natural variation")
    .option("--budget <n>", "the most calls in all, for a comparison (default: twice those planned)", wholeNumber)
    .option(...FLAG.seed)
    .addHelpText("after", exitCodes("run"));
  withData(withReports(withComparison(withWorkers(run)))).action(async (reference, flags) =>
    exit(await (await import("./run.ts")).run(reference, flags, host)),
  );

  const replay = program
    .command("replay")
    .description("replay the callers of stored or imported calls, and list what the agent does differently")
    .argument("<source...>", "ids of runs, imports or calls, or `latest`, or `baseline` for the agent's accepted runs")
    .requiredOption(...FLAG.agent)
    .option(
      "--channel <name>",
      "replay every call on this channel (repeatable; default: the one most like its own)",
      each,
    )
    .option(...FLAG.concurrency)
    .option(...FLAG.rate)
    .option("--dry-run", "show the calls and turns, and dial nothing")
    .option(...FLAG.json)
    .option(...FLAG.markdown)
    .option(...FLAG.html)
    .addHelpText("after", exitCodes("replay"));
  withData(replay).action(async (sources, flags) =>
    exit(await (await import("./replay.ts")).replay(sources, flags, host)),
  );

  program
    .command("answer")
    .description("answer SIP calls with known speech, so that `run route` can measure the route to here")
    .option("--listen <host:port>", "where to listen", "127.0.0.1:5080")
    .option("--transport <name>", "udp (the default), tcp or tls")
    .option("--cert <file>", "this end's certificate, for tls")
    .option("--key <file>", "its private key")
    .option("--public-address <ip>", "behind NAT, the address to write in SIP and SDP")
    .option("--ports <range>", "the UDP ports for audio, such as 20000-20099")
    .option("--register <uri>", "register this account; its password is read from SIDETONE_SIP_PASSWORD")
    .option("--username <name>", "the name to authenticate with, if it is not the account's")
    .option("--proxy <uri>", "an outbound proxy to register through")
    .option("--ca <file>", "the authorities to trust when registering over TLS")
    .action(async (flags) => exit(await (await import("./answer.ts")).answer(flags, host)));

  program.commandsGroup("Decide:");
  const compare = program
    .command("compare")
    .description("say what improved and what regressed between two stored runs")
    .argument("<baseline>", "a run's id or the start of one, or `baseline` for the accepted one")
    .argument("<candidate>", "a run's id or the start of one, or `latest`")
    .option(...FLAG.json)
    .option(...FLAG.markdown)
    .addHelpText("after", exitCodes("compare"));
  withData(withComparison(compare)).action(async (baseline, candidate, flags) =>
    exit(await (await import("./compare.ts")).compareRuns(baseline, candidate, flags, host)),
  );

  const qualify = program
    .command("qualify")
    .description("run a project's packs, compare with its baseline, and say whether to ship")
    .argument("[project]", "a project file, or a folder holding sidetone.yaml", "sidetone.yaml")
    .addOption(new Option(...FLAG.quick).conflicts("full"))
    .option(...FLAG.full)
    .option("--dry-run", "check everything, show the calls and minutes, and dial nothing")
    .option("--resume", "carry on with a qualification that was cut short")
    .option(...FLAG.hypothesis)
    .option("--require-baseline", "never ship without an accepted baseline to compare with")
    .option("--link <url>", "where readers find the reports: a page, or their folder's address ending in /")
    .option("--no-webhook", "post no summary")
    .addHelpText("after", exitCodes("qualify"));
  withData(withWorkers(qualify)).action(async (project, flags) =>
    exit(await (await import("./qualify.ts")).qualify(project, flags, host)),
  );

  const improve = program
    .command("improve")
    .description("have a coding agent or script mend a copy of the agent, and keep what is shown to be better")
    .argument("<pack>", pack)
    .requiredOption("--agent <agent>", "an agent file or address, which says where the candidate listens")
    .requiredOption("--propose <command>", "edits the copy, given the failures on stdin and in $SIDETONE_EVIDENCE")
    .requiredOption("--start <command>", "runs the agent in the copy, until it is stopped")
    .option("--source <folder>", "the agent's code, which is copied and never changed", ".")
    .option("--withhold <path>", "keep this file or folder out of the copy too (repeatable)", each)
    .option(...FLAG.channel)
    .option(...FLAG.style)
    .option(...FLAG.line)
    .option("--repeat <n>", "calls in each cell of a survey or recheck (default: 5)", wholeNumber)
    .option("--rounds <n>", "the most proposals", wholeNumber, 5)
    .option("--budget <n>", "the most calls in all (default: enough for every round)", wholeNumber)
    .option("--time <length>", "the time allowed", "1h")
    .option("--propose-timeout <length>", "how long one proposal may take", "15min")
    .option("--start-timeout <length>", "how long the agent may take to listen", "2min")
    .option(...FLAG.concurrency)
    .option(...FLAG.seed)
    .option("--dry-run", "show the budget and what the copy would hold, and run nothing")
    .option(...FLAG.json)
    .option(...FLAG.markdown)
    .addHelpText("after", exitCodes("improve"));
  withData(improve).action(async (reference, flags) =>
    exit(await (await import("./improve.ts")).improve(reference, flags, host)),
  );

  program.commandsGroup("Keep:");
  const runs = program.command("runs").description("show, accept, reassess and archive stored runs").helpCommand(false);
  withData(runs.command("list").description("list runs, newest first"))
    .option("--limit <n>", "how many", wholeNumber, 20)
    .action(async (flags) => exit(await (await import("./runs.ts")).list(flags, host)));
  const show = runs
    .command("show")
    .description("show a run's summary, or one call turn by turn")
    .argument("[id]", "the id of a run, call or comparison, or the start of one", "latest");
  withData(withReports(show)).action(async (id, flags) =>
    exit(await (await import("./runs.ts")).show(id, flags, host)),
  );
  withData(runs.command("accept").description("make a run the baseline of its pack and agent"))
    .argument("<run>", "a run's id or the start of one, or `latest`")
    .option("--note <text>", "why it is accepted")
    .action(async (id, flags) => exit(await (await import("./accept.ts")).accept(id, flags, host)));
  withData(
    runs.command("reassess").description("apply today's checks to stored calls, and list the verdicts that move"),
  )
    .argument("<run...>", "ids of runs or imports, or `latest`, or `baseline` for every accepted run")
    .option("--pack <pack>", "take the requirements from this pack (default: those stored with the run)")
    .option("--hear", "hear the audio again, with today's recogniser")
    .option("--agent <file>", "an agent file, for its recogniser and judge; nothing is dialled")
    .option("--dry-run", "list what would move, and store nothing; it also takes the ids of calls")
    .option(...FLAG.json)
    .option(...FLAG.markdown)
    .addHelpText("after", exitCodes("reassess"))
    .action(async (ids, flags) => exit(await (await import("./reassess.ts")).reassessRuns(ids, flags, host)));
  withData(runs.command("export").description("write runs, with their acceptance, to one archive"))
    .argument("<run>", "a run's id or the start of one, `latest`, or `baseline` for every accepted one")
    .argument("[file]", "the same as --out")
    .option("--out <file>", "the archive to write, such as baseline.tgz")
    .option("--no-audio", "leave out recordings and pcaps")
    .action(async (id, file, flags) => exit(await (await import("./keep.ts")).exportRuns(id, file, flags, host)));
  withData(runs.command("restore").description("bring back the runs in an archive"))
    .argument("<file>", "what `runs export` wrote")
    .action(async (file, flags) => exit(await (await import("./keep.ts")).restore(file, flags, host)));
  withData(
    runs
      .command("prune")
      .description("remove old audio and pcaps, but not a baseline's or a disputed or flagged call's"),
  )
    .requiredOption("--older-than <age>", "such as 30d, 12h or 8w")
    .option("--dry-run", "say what would go, and remove nothing")
    .action(async (flags) => exit(await (await import("./keep.ts")).prune(flags, host)));

  withData(runs.command("scenario").description("write a call as an exploratory scenario, in a pack of its own"))
    .argument("<call>", "a call's id or the start of one")
    .option("--out <file>", "a new file to write it to (default: standard output)")
    .action(async (id, flags) => exit(await (await import("./scenario.ts")).scenario(id, flags, host)));
  const imports = program
    .command("import")
    .description("assess real calls by a pack's general requirements")
    .argument("<path...>", "recordings, SIP captures or transcripts, or folders of them")
    .requiredOption("--pack <pack>", pack)
    .option("--agent <file>", "an agent file, for its name, version, recogniser and judge; nothing is dialled")
    .addOption(
      new Option("--agent-side <side>", "the agent's channel in stereo").choices(["left", "right"]).default("right"),
    )
    .option("--outbound", "the agent placed the calls")
    .option("--sample <n>", "take only this many calls, at random among those not yet imported", wholeNumber)
    .addHelpText("after", exitCodes("import"));
  withData(withReports(imports)).action(async (paths, flags) =>
    exit(await (await import("./import.ts")).importFiles(paths, flags, host)),
  );

  program.commandsGroup("Serve:");
  withData(program.command("serve").description("open the listening desk and its JSON API, until Ctrl-C"))
    .argument("[project]", "the packs, agents and schedules that it may run (default: sidetone.yaml, if there is one)")
    .option("--port <n>", "the port to listen on", wholeNumber, 8600)
    .option("--host <address>", "the address to listen on; any but loopback needs SIDETONE_TOKEN", "127.0.0.1")
    .option("--allow-host <name>", "a name that it is reached by, as behind a proxy (repeatable)", each)
    .addOption(queueOption("spread its checks over the workers at this Redis or Valkey URL"))
    .action(async (project, flags) => exit(await (await import("./serve.ts")).serve(project, flags, host)));
  program
    .command("worker")
    .description("hold calls for the runs on a queue, until Ctrl-C")
    .addOption(queueOption("a Redis or Valkey URL"))
    .option("--name <name>", "what reports call it (default: the host's name and the process id)")
    .option("--label <name>", "its site or network, which a run can ask for (repeatable)", each)
    .option(...FLAG.concurrency)
    .option("--list", "list the workers that are online, by --name or --label if given, and exit 1 if there is none")
    .action(async (flags) => exit(await (await import("./worker.ts")).worker(flags, host)));
}

function exitCodes(command: keyof typeof EXIT_CODES): string {
  const lines = Object.entries(EXIT_CODES[command]).map(
    ([name, text]) => `  ${EXIT[name as keyof typeof EXIT]}  ${text}`,
  );
  return `\nExit codes:\n${lines.join("\n")}`;
}

function withData(command: Command): Command {
  return command.option("--data <dir>", `the store's folder (default: ${DEFAULT_DATA_FOLDER})`);
}

function queueOption(description: string): Option {
  return new Option("--queue <url>", description).env("SIDETONE_QUEUE");
}

function withWorkers(command: Command): Command {
  return command
    .addOption(queueOption("spread the calls over the workers at this Redis or Valkey URL"))
    .option("--label <name>", "with a queue, only the workers with this label");
}

function withComparison(command: Command): Command {
  return command
    .option("--margin <points>", "how far a pass rate can move and be unchanged (default: 15)", wholeNumber)
    .option(...FLAG.hypothesis);
}

function withReports(command: Command): Command {
  return command
    .option(...FLAG.json)
    .option("--junit <file>", "write the report as JUnit XML")
    .option(...FLAG.html);
}

function each(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

function once(value: string, earlier?: string): string {
  if (earlier !== undefined) throw new InvalidArgumentError("A run varies one thing. Give it once.");
  return value;
}

function wholeNumber(value: string): number {
  if (!/^\d+$/.test(value)) throw new InvalidArgumentError("Give a whole number.");
  return Number(value);
}

function explain(error: unknown, { stderr, tell }: Host): number {
  const { message, hint } = fieldsOf(error);
  tell?.({ type: "failure", message: hint ? `${message}\n  ${hint}` : message });
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.passed : EXIT.badInput;
  if (!(error instanceof RigError)) {
    stderr.write(`sidetone crashed: ${error instanceof Error ? error.stack : error}\n`);
    return EXIT.undecided;
  }
  stderr.write(`${error.message}\n${error.hint ? `  ${error.hint}\n` : ""}`);
  return error.code === "bad-input" ? EXIT.badInput : EXIT.undecided;
}
