import { expect, test } from "vitest";
import { openSockets, place, startAgent, watchedClock } from "./contract.testing.ts";
import { until } from "./servers.testing.ts";

/**
 * The tests that every channel passes. `channel` has a `protocol`, a `rung`, and `listen(agent)`, which starts a server
 * that gives each call to `agent.onCall` and resolves to `{ settings, close }`. A hosted platform that turns a call down
 * is not the agent, so `refusalIs` can name another code than `rejected`.
 */
export function keepsTheContract(channel) {
  const { protocol, rung } = channel;

  /** A call in which the caller has spoken, since a text agent learns of a call no sooner. */
  async function connect(agent, voice = "ann", options = {}) {
    const caller = await place(channel, agent.settings, { callId: `call-${voice}`, ...options });
    await caller.say(voice);
    const callee = await until(() => {
      const found = agent.calls.find((call) => call.heard.has(voice));
      return found ?? expect.unreachable("The agent has not heard the caller.");
    });
    return { caller, callee };
  }

  /** How a call fails: in the dialling, or as the leg's ending where the channel learns of it only then. */
  async function failureOf(settings, options = {}) {
    try {
      const caller = await place(channel, settings, options);
      await caller.say("ann");
      const { by, how } = await caller.ended;
      expect(by).toBe("agent");
      return how;
    } catch (error) {
      if (error.name !== "RigError") throw error;
      return error.code;
    }
  }

  function expectOneEndingLast({ events }) {
    expect(events.filter((event) => event.type === "ended")).toEqual([events.at(-1)]);
  }

  test("the agent is told the call's id and the caller ID", async () => {
    const { callee } = await connect(await startAgent(channel), "ann", { callId: "c-7.2", from: "+15550100777" });
    expect(callee).toMatchObject({ callId: "c-7.2", from: "+15550100777" });
  });

  test("each side hears the other, and not itself", async () => {
    const { caller, callee } = await connect(await startAgent(channel));
    callee.say("toAnn");
    await until(() => expect([...caller.heard]).toEqual(["toAnn"]));
    expect([...callee.heard]).toEqual(["ann"]);
    expect(caller.events.filter((event) => event.type === "sending")).toHaveLength(1);
  });

  test("two calls at once stay apart, and one outlasts the other", async () => {
    const agent = await startAgent(channel);
    const [ann, bob] = await Promise.all([connect(agent, "ann"), connect(agent, "bob")]);
    ann.callee.say("toAnn");
    await until(() => expect([...ann.caller.heard]).toEqual(["toAnn"]));
    await ann.caller.leg.close();
    bob.callee.say("toBob");

    await until(() => expect([...bob.caller.heard]).toEqual(["toBob"]));
    expect(ann.callee).toMatchObject({ callId: "call-ann", heard: new Set(["ann"]) });
    expect(bob.callee).toMatchObject({ callId: "call-bob", heard: new Set(["bob"]) });
  });

  if (protocol.capabilities(rung).keys) {
    test("keys arrive in order, and a repeated key arrives twice", async () => {
      const agent = await startAgent(channel);
      const { leg } = await place(channel, agent.settings);
      await leg.act({ type: "keys", keys: "011*#" });
      await until(() => expect(agent.calls[0]?.keys).toBe("011*#"));
    });
  }

  test("the caller hangs up, and the agent learns of it", async () => {
    const { caller, callee } = await connect(await startAgent(channel));
    await caller.leg.act({ type: "hang-up" });
    expect(await caller.ended).toMatchObject({ by: "caller", how: "hung-up" });
    await until(() => expect(callee.ended).toBe("hung-up"));
    expectOneEndingLast(caller);
  });

  if (channel.agentHangsUp !== false) {
    test("the agent hangs up, and the caller learns of it", async () => {
      const { caller, callee } = await connect(await startAgent(channel));
      await callee.hangUp();
      expect(await caller.ended).toMatchObject({ by: "agent", how: "hung-up" });
      await caller.leg.close();
      expectOneEndingLast(caller);
    });
  }

  test("closing can be repeated, and ends the call once", async () => {
    const { caller } = await connect(await startAgent(channel));
    await Promise.all([caller.leg.close(), caller.leg.close()]);
    await caller.leg.close();
    expect(await caller.ended).toMatchObject({ by: "caller", how: "hung-up" });
    expectOneEndingLast(caller);
  });

  test("an address where nothing listens is unreachable", async () => {
    const agent = await startAgent(channel);
    await agent.close();
    expect(await failureOf(agent.settings)).toBe("unreachable");
  });

  const { refusalIs = "rejected" } = channel;
  test(`a call that is turned down ends as ${refusalIs}`, async () => {
    expect(await failureOf((await startAgent(channel, "reject")).settings)).toBe(refusalIs);
  });

  test("a call that was interrupted beforehand is not placed", async () => {
    const agent = await startAgent(channel);
    expect(await failureOf(agent.settings, { signal: AbortSignal.abort() })).toBe("interrupted");
    expect(agent.rings).toBe(0);
  });

  if (protocol.carries === "audio") {
    test("dialling can be interrupted while it rings, and leaves nothing open", async () => {
      const agent = await startAgent(channel, "ring");
      const [clock, sockets, interrupt] = [watchedClock(), openSockets(), new AbortController()];
      const failure = failureOf(agent.settings, { clock, signal: interrupt.signal });
      await until(() => expect(agent.rings).toBe(1));
      interrupt.abort();

      expect(await failure).toBe("interrupted");
      expect(clock.timers.size).toBe(0);
      agent.rejectRinging();
      await until(() => expect(openSockets()).toBeLessThanOrEqual(sockets));
    });
  }

  test("a closed call leaves no timer set and no socket open", async () => {
    const agent = await startAgent(channel);
    await until(() => expect(openSockets()).toBe(agent.listeningSockets ?? 0));
    const [clock, sockets] = [watchedClock(), openSockets()];
    const { caller } = await connect(agent, "ann", { clock });
    expect(openSockets()).toBeGreaterThan(sockets);

    await caller.leg.close();
    expect(clock.timers.size).toBe(0);
    await until(() => expect(openSockets()).toBe(sockets));
  });
}
