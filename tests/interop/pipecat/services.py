"""The bot's ear, voice and rules, as Pipecat services."""

import asyncio
import json
import uuid
from dataclasses import fields

from pipecat.frames.frames import (
    EndWorkerFrame,
    FunctionCallFromLLM,
    LLMContextFrame,
    LLMFullResponseEndFrame,
    LLMFullResponseStartFrame,
    LLMTextFrame,
    TranscriptionFrame,
)
from pipecat.services.llm_service import LLMService
from pipecat.services.settings import LLMSettings, STTSettings, TTSSettings
from pipecat.services.stt_service import SegmentedSTTService
from pipecat.services.tts_service import TTSService
from pipecat.utils.time import time_now_iso8601

from dialogue import Dialogue

IDLE = "The caller has gone quiet."


def unset(settings):
    """Pipecat wants every setting of a service stated."""
    return settings(**{field.name: None for field in fields(settings) if field.name != "extra"})


class Ear(SegmentedSTTService):
    wants_wav_segments = False

    def __init__(self, speech, log):
        super().__init__(settings=unset(STTSettings), ttfs_p99_latency=1.0)
        self._speech, self._log = speech, log

    async def run_stt(self, audio):
        text = await asyncio.to_thread(self._speech.recognise, audio, self.sample_rate)
        self._log("heard", text)
        if text:
            yield TranscriptionFrame(text, self._user_id, time_now_iso8601())


class Voice(TTSService):
    def __init__(self, speech):
        super().__init__(push_start_frame=True, push_stop_frames=True, settings=unset(TTSSettings))
        self._speech = speech

    async def run_tts(self, text, context_id):
        async def audio():
            yield await asyncio.to_thread(self._speech.synthesise, text)

        rate = self._speech.sample_rate
        async for frame in self._stream_audio_frames_from_iterator(audio(), in_sample_rate=rate, context_id=context_id):
            yield frame


class Rules(LLMService):
    """Answers a context as a model would, so that Pipecat runs its tool calls and cancels them."""

    def __init__(self, log):
        super().__init__(settings=unset(LLMSettings))
        self._log = log
        self._dialogue = Dialogue()
        self._tool = None

    async def process_frame(self, frame, direction):
        await super().process_frame(frame, direction)
        if not isinstance(frame, LLMContextFrame):
            return await self.push_frame(frame, direction)
        step = self._step_after([m for m in frame.context.get_messages() if m["role"] != "assistant"])
        await self.push_frame(LLMFullResponseStartFrame())
        if step.say:
            self._log("means", step.say)
            await self.push_frame(LLMTextFrame(step.say))
        if step.tool:
            self._tool = step.tool
            call = FunctionCallFromLLM(step.tool, uuid.uuid4().hex, step.arguments, frame.context)
            await self.run_function_calls([call])
        await self.push_frame(LLMFullResponseEndFrame())
        if step.hang_up:
            await self.push_frame(EndWorkerFrame())

    def _step_after(self, messages):
        if not messages:
            return self._dialogue.greet()
        role, content = messages[-1]["role"], messages[-1]["content"]
        if role == "user":
            return self._dialogue.hear(content)
        if role == "tool" and content.startswith("{"):
            return self._dialogue.learn(self._tool, json.loads(content))
        # What is left is Pipecat's note that a sound with no words cut the bot off.
        return self._dialogue.idle() if content == IDLE else self._dialogue.cut_off()
