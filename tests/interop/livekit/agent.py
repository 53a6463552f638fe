"""An order-status agent on LiveKit's framework. Turn-taking, interruptions and transcripts are the framework's.

It says what the Pipecat bot says, with the same ear and voice, and contacts nothing but its server and the world.
"""

import os

os.environ.update(ORT_DISABLE_TELEMETRY="1", OTEL_SDK_DISABLED="true", OPENBLAS_NUM_THREADS="1")

import asyncio
import json
import re
import sys
import uuid
from pathlib import Path

import aiohttp
from livekit import agents, rtc
from livekit.agents import llm, stt, tts

sys.path.append(str(Path(__file__).parent.parent / "pipecat"))
from dialogue import Dialogue
from speech import Speech

speech = Speech(Path(os.environ["BOT_RECOGNISER"]), Path(os.environ["BOT_VOICE"]))


class Ear(stt.STT):
    def __init__(self):
        super().__init__(capabilities=stt.STTCapabilities(streaming=False, interim_results=False))

    async def _recognize_impl(self, buffer, **_):
        frame = rtc.combine_audio_frames(buffer)
        text = await asyncio.to_thread(speech.recognise, bytes(frame.data), frame.sample_rate)
        heard = stt.SpeechData(language="en", text=text)
        return stt.SpeechEvent(type=stt.SpeechEventType.FINAL_TRANSCRIPT, alternatives=[heard])


class Sentences(tts.ChunkedStream):
    async def _run(self, output):
        output.initialize(request_id=uuid.uuid4().hex, sample_rate=speech.sample_rate, num_channels=1, mime_type="audio/pcm")
        for sentence in re.split(r"(?<=[.?!])\s+", self.input_text.strip()):
            output.push(await asyncio.to_thread(speech.synthesise, sentence))


class Voice(tts.TTS):
    def __init__(self):
        super().__init__(capabilities=tts.TTSCapabilities(streaming=False), sample_rate=speech.sample_rate, num_channels=1)

    def synthesize(self, text, *, conn_options=agents.DEFAULT_API_CONNECT_OPTIONS):
        return Sentences(tts=self, input_text=text, conn_options=conn_options)


class NoModel(llm.LLM):
    """The framework replies only when it has a model. `Desk.llm_node` answers in its place."""

    def chat(self, **_):
        raise NotImplementedError


class Desk(agents.Agent):
    def __init__(self, job, call_id):
        super().__init__(instructions="")
        self._job, self._call_id = job, call_id
        self._dialogue = Dialogue()
        self._next = None

    async def on_enter(self):
        self.session.say(self._dialogue.greet().say)

    async def llm_node(self, chat_ctx, tools, model_settings):
        step, self._next = self._next, None
        if step is None:
            said = [item for item in chat_ctx.items if item.type == "message" and item.role == "user"]
            step = self._dialogue.hear(said[-1].text_content)
        if step.say:
            yield step.say
        if step.tool:
            arguments = json.dumps({"tool": step.tool, "arguments": json.dumps(step.arguments)})
            call = llm.FunctionToolCall(name="use", arguments=arguments, call_id=uuid.uuid4().hex)
            yield llm.ChatChunk(id=call.call_id, delta=llm.ChoiceDelta(role="assistant", tool_calls=[call]))
        if step.hang_up:
            self.session.current_speech.add_done_callback(lambda _: self._job.delete_room())

    @agents.function_tool
    async def use(self, tool: str, arguments: str):
        """Calls one of the world's tools."""
        url, headers = f"{os.environ['BOT_WORLD']}/tools/{tool}", {"X-Sidetone-Call": self._call_id}
        async with aiohttp.request("POST", url, json=json.loads(arguments), headers=headers) as response:
            result = await response.json() if response.ok else {"error": response.status}
        self._next = self._dialogue.learn(tool, result)
        return json.dumps(result)


server = agents.AgentServer(
    job_executor_type=agents.JobExecutorType.THREAD, host="127.0.0.1", port=int(os.environ["BOT_PORT"]), load_fnc=lambda: 0
)


@server.rtc_session(agent_name=os.environ.get("BOT_NAME", ""))
async def answer(job: agents.JobContext):
    await job.connect()
    caller = await job.wait_for_participant()
    # The default turn and interruption detectors can be hosted models.
    turns = {"turn_detection": "vad", "interruption": {"mode": "vad"}, "preemptive_generation": {"enabled": False}}
    session = agents.AgentSession(stt=Ear(), llm=NoModel(), tts=Voice(), turn_handling=turns)
    keys = []

    @job.room.on("sip_dtmf_received")
    def pressed(dtmf):
        keys.append(dtmf.digit)
        if len(digits := "".join(keys).replace("#", "")) == 6:
            keys.clear()
            session.interrupt()
            session.generate_reply(user_input=digits)

    await session.start(Desk(job, caller.attributes["sidetone.call"]), room=job.room, record=False)


if __name__ == "__main__":
    agents.cli.run_app(server)
