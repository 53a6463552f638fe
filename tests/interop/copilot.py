"""A copilot for the audio rung, with none of Sidetone's code. It shows a card while a side of the call is loud."""
import array, asyncio, json, sys
import websockets

LOUD = 1500
QUIET_S = 1.0


async def call(socket):
    last_loud_s, heard_s = {}, 0
    async for raw in socket:
        if isinstance(raw, str):
            rate = json.loads(raw).get("sampleRate") or rate
            continue
        samples = array.array("h", raw)
        heard_s += len(samples) / 2 / rate
        for side, who in enumerate(["customer", "representative"]):
            if max(map(abs, samples[side::2])) > LOUD:
                if who not in last_loud_s:
                    await socket.send(json.dumps({"type": "card", "id": who, "title": f"The {who} began at {heard_s:.2f}"}))
                last_loud_s[who] = heard_s
            elif heard_s - last_loud_s.get(who, heard_s) > QUIET_S:
                del last_loud_s[who]
                await socket.send(json.dumps({"type": "withdraw", "id": who}))


async def main():
    async with websockets.serve(call, "127.0.0.1", int(sys.argv[1])) as server:
        print("Listening on port", server.sockets[0].getsockname()[1], flush=True)
        await asyncio.Future()


asyncio.run(main())
