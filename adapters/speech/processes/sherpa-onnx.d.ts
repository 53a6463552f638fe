declare module "sherpa-onnx-node" {
  interface Audio {
    sampleRate: number;
    samples: Float32Array;
  }
  interface Stream {
    acceptWaveform(audio: Audio): void;
  }
  export interface OfflineRecognizer {
    createStream(): Stream;
    decode(stream: Stream): void;
    getResult(stream: Stream): { text: string };
  }
  export interface OfflineTts {
    generate(request: { text: string; generationConfig: object }): Audio;
  }
  const sherpa: {
    OfflineRecognizer: new (config: object) => OfflineRecognizer;
    OfflineTts: new (config: object) => OfflineTts;
  };
  export default sherpa;
}
