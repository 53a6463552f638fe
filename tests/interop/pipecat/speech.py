"""The ear and voice of the Pipecat bot and of the LiveKit agent."""

import hashlib
import json
import os
import uuid

import numpy as np
import onnxruntime
import sherpa_onnx
import soxr
from piper import PiperConfig, PiperVoice, SynthesisConfig


class Speech:
    """Moonshine and Piper, loaded once for all calls."""

    def __init__(self, recogniser, voice):
        self._recogniser = sherpa_onnx.OfflineRecognizer.from_moonshine_v2(
            encoder=str(recogniser / "encoder_model.onnx"),
            decoder=str(recogniser / "decoder_model_merged.onnx"),
            tokens=str(recogniser / "tokens.txt"),
        )
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        config = PiperConfig.from_dict(json.loads((voice / "voice.onnx.json").read_text()))
        self._voice = PiperVoice(onnxruntime.InferenceSession(str(voice / "voice.onnx"), options), config)
        self._sentences = voice / "sentences"
        self._sentences.mkdir(exist_ok=True)
        self.sample_rate = config.sample_rate

    def recognise(self, pcm, sample_rate):
        samples = np.frombuffer(pcm, np.int16).astype(np.float32) / 32768
        # Moonshine returns nothing for speech that follows much silence.
        loud = np.flatnonzero(np.abs(samples) >= np.abs(samples).max() / 10)
        stream = self._recogniser.create_stream()
        samples = samples[max(0, loud[0] - sample_rate // 8) : loud[-1] + sample_rate // 4]
        stream.accept_waveform(16_000, soxr.resample(samples, sample_rate, 16_000))
        self._recogniser.decode_stream(stream)
        return stream.result.text.strip()

    def synthesise(self, sentence):
        file = self._sentences / hashlib.sha256(sentence.strip().encode()).hexdigest()
        if not file.exists():
            # Without its noise, Piper says a sentence the same way on every machine.
            chunks = self._voice.synthesize(sentence, SynthesisConfig(noise_scale=0, noise_w_scale=0, volume=0.7))
            draft = file.with_suffix(f".{uuid.uuid4().hex}")
            draft.write_bytes(b"".join(chunk.audio_int16_bytes for chunk in chunks))
            os.replace(draft, file)
        return file.read_bytes()
