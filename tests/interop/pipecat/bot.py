"""An order-status bot on Pipecat. Turn-taking, pacing, idle timing and interruptions are Pipecat's, at its defaults.

It prints one JSON line for each thing that it hears, says and does.
"""

import os

# Libraries read these as they load.
os.environ.update(ORT_DISABLE_TELEMETRY="1", OTEL_SDK_DISABLED="true", OPENBLAS_NUM_THREADS="1")
os.environ.setdefault("LOGURU_LEVEL", "ERROR")

import argparse
import asyncio
import json
import socket
import sys
import time
from pathlib import Path

import aiohttp
import aioice.ice
import uvicorn
import uvloop
from fastapi import FastAPI, Request, WebSocket
from pipecat.audio.vad.silero import SileroVADAnalyzer
from pipecat.frames import frames
from pipecat.pipeline.pipeline import Pipeline
from pipecat.pipeline.worker import PipelineParams, PipelineWorker
from pipecat.processors.aggregators.dtmf_aggregator import DTMFAggregator
from pipecat.processors.aggregators.llm_context import LLMContext
from pipecat.processors.aggregators.llm_response_universal import LLMContextAggregatorPair, LLMUserAggregatorParams
from pipecat.processors.frame_processor import FrameProcessor
from pipecat.processors.frameworks.rtvi import RTVIFunctionCallReportLevel, RTVIObserverParams
from pipecat.runner.utils import parse_telephony_websocket
from pipecat.serializers.twilio import TwilioFrameSerializer
from pipecat.transports.base_transport import TransportParams
from pipecat.transports.smallwebrtc.request_handler import (
    SmallWebRTCPatchRequest,
    SmallWebRTCRequest,
    SmallWebRTCRequestHandler,
)
from pipecat.transports.smallwebrtc.transport import SmallWebRTCTransport
from pipecat.transports.websocket.fastapi import FastAPIWebsocketParams, FastAPIWebsocketTransport
from pipecat.turns.user_turn_strategies import UserTurnStrategies
from pipecat.workers.runner import WorkerRunner
from sentencex import segment

import dialogue
from services import IDLE, Ear, Rules, Voice
from speech import Speech

TICKS_A_SECOND = 20
STALL_S = 0.2
LOGGED_FRAMES = {
    frames.UserStartedSpeakingFrame: "caller-turn-starts",
    frames.UserStoppedSpeakingFrame: "caller-turn-ends",
    frames.BotStartedSpeakingFrame: "starts-speaking",
    frames.BotStoppedSpeakingFrame: "stops-speaking",
    frames.TTSTextFrame: "said",
    frames.EndFrame: "hangs-up",
}

parser = argparse.ArgumentParser()
parser.add_argument("--world", required=True)
parser.add_argument("--recogniser", type=Path, required=True)
parser.add_argument("--voice", type=Path, required=True)
parser.add_argument("--idle-seconds", type=float, required=True)
options = parser.parse_args()

# aiortc would bind every address but this one.
aioice.ice.get_host_addresses = lambda use_ipv4, use_ipv6: ["127.0.0.1"]

speech = Speech(options.recogniser, options.voice)
app = FastAPI()
offers = SmallWebRTCRequestHandler(ice_servers=[])
calls = {}


def emit(**entry):
    print(json.dumps(entry), flush=True)


class Witness(FrameProcessor):
    """Stands after the transport, so that a sentence is logged once it has been played."""

    def __init__(self, log):
        super().__init__()
        self._log = log

    async def process_frame(self, frame, direction):
        await super().process_frame(frame, direction)
        if type(frame) in LOGGED_FRAMES:
            self._log(LOGGED_FRAMES[type(frame)], getattr(frame, "text", ""))
        await self.push_frame(frame, direction)


async def log_stalls(log):
    """Shows when the bot was short of CPU. Many small delays slow its speech as much as one long one."""
    while True:
        before = time.monotonic()
        for _ in range(TICKS_A_SECOND):
            await asyncio.sleep(1 / TICKS_A_SECOND)
        if (late := time.monotonic() - before - 1) > STALL_S:
            log("stalled", f"{round(late * 1000)} ms")


async def hold_call(transport, call_id, params, greets_when_ready):
    started = time.monotonic()

    def log(kind, text=""):
        emit(callId=call_id, atMs=round((time.monotonic() - started) * 1000), type=kind, text=text)

    async def use_tool(call):
        url, headers = f"{options.world}/tools/{call.function_name}", {"X-Sidetone-Call": call_id}
        log("calls", f"{call.function_name} {json.dumps(call.arguments)}")
        async with aiohttp.request("POST", url, json=call.arguments, headers=headers) as response:
            result = await response.json() if response.ok else {"error": response.status}
        log("got", json.dumps(result))
        await call.result_callback(result)

    def turn_taking():
        return LLMUserAggregatorParams(
            vad_analyzer=SileroVADAnalyzer(),
            user_turn_strategies=UserTurnStrategies(),
            user_idle_timeout=options.idle_seconds,
        )

    # Loading a call's models on the event loop would stall the other calls.
    user, assistant = LLMContextAggregatorPair(LLMContext(), user_params=await asyncio.to_thread(turn_taking))
    rules = Rules(log)
    rules.register_function(None, use_tool)
    hearing = [transport.input(), DTMFAggregator(), Ear(speech, log), user]
    worker = PipelineWorker(
        Pipeline([*hearing, rules, Voice(speech), transport.output(), Witness(log), assistant]),
        params=params,
        rtvi_observer_params=RTVIObserverParams(function_call_report_level={"*": RTVIFunctionCallReportLevel.FULL}),
    )

    async def greet(*_):
        await worker.queue_frame(frames.LLMRunFrame())

    if greets_when_ready:
        worker.rtvi.add_event_handler("on_client_ready", greet)
    else:
        transport.add_event_handler("on_client_connected", greet)

    @user.event_handler("on_user_turn_idle")
    async def prompt(_):
        await worker.queue_frame(frames.LLMMessagesAppendFrame([{"role": "developer", "content": IDLE}], run_llm=True))

    @transport.event_handler("on_client_disconnected")
    async def leave(*_):
        log("disconnected")
        await worker.cancel()

    watching = asyncio.create_task(log_stalls(log))
    try:
        runner = WorkerRunner(handle_sigint=False)
        await runner.add_workers(worker)
        await runner.run()
    finally:
        watching.cancel()


@app.websocket("/ws")
async def twilio(websocket: WebSocket):
    await websocket.accept()
    _, call = await parse_telephony_websocket(websocket)
    # By default Pipecat hangs up through Twilio's REST API.
    settings = TwilioFrameSerializer.InputParams(auto_hang_up=False, ignore_rtvi_messages="rtvi" not in call["body"])
    serializer = TwilioFrameSerializer(call["stream_id"], params=settings)
    params = FastAPIWebsocketParams(audio_in_enabled=True, audio_out_enabled=True, serializer=serializer)
    rates = PipelineParams(audio_in_sample_rate=8000, audio_out_sample_rate=8000)
    await hold_call(FastAPIWebsocketTransport(websocket, params), call["body"]["sidetoneCall"], rates, False)


@app.post("/api/offer")
async def offer(request: Request):
    call_id = request.headers["X-Sidetone-Call"]

    async def answer(connection):
        transport = SmallWebRTCTransport(connection, TransportParams(audio_in_enabled=True, audio_out_enabled=True))
        calls[call_id] = asyncio.create_task(hold_call(transport, call_id, PipelineParams(), True))
        calls[call_id].add_done_callback(lambda _: calls.pop(call_id))

    return await offers.handle_web_request(SmallWebRTCRequest.from_dict(await request.json()), answer)


@app.patch("/api/offer")
async def trickle(request: SmallWebRTCPatchRequest):
    await offers.handle_patch_request(request)
    return {"status": "success"}


def warm_up():
    for text in [dialogue.GREETING, dialogue.ASK_NEED, dialogue.ASK_CODE, dialogue.ASK_MORE, *dialogue.PHRASES.values()]:
        for sentence in segment("en", text):
            speech.synthesise(sentence)
    speech.recognise(speech.synthesise(dialogue.ASK_CODE), speech.sample_rate)
    UserTurnStrategies()


async def serve():
    # The bot must not outlive the program that started it.
    asyncio.get_running_loop().add_reader(sys.stdin, os._exit, 0)
    listener = socket.create_server(("127.0.0.1", 0))
    emit(type="ready", port=listener.getsockname()[1])
    await uvicorn.Server(uvicorn.Config(app, log_level="warning")).serve([listener])


warm_up()
uvloop.run(serve())
