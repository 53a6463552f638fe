// Apart from the rest of WAV, because the report's player needs it in a browser.
export const WAV_HEADER_BYTES = 44;

/** For 16-bit PCM. */
export function wavHeader(sampleRate: number, channels: number, frames: number): Uint8Array<ArrayBuffer> {
  const bytes = new TextEncoder().encode("RIFF....WAVEfmt ....................data....");
  const fields = new DataView(bytes.buffer, bytes.byteOffset);
  const dataBytes = 2 * channels * frames;
  fields.setUint32(4, WAV_HEADER_BYTES - 8 + dataBytes, true);
  fields.setUint32(16, 16, true);
  fields.setUint16(20, 1, true);
  fields.setUint16(22, channels, true);
  fields.setUint32(24, sampleRate, true);
  fields.setUint32(28, 2 * channels * sampleRate, true);
  fields.setUint16(32, 2 * channels, true);
  fields.setUint16(34, 16, true);
  fields.setUint32(40, dataBytes, true);
  return bytes;
}

/** Of a header that `wavHeader` wrote. */
export function readWavHeader({ buffer, byteOffset }: Uint8Array) {
  const fields = new DataView(buffer, byteOffset, WAV_HEADER_BYTES);
  const channels = fields.getUint16(22, true);
  return { channels, sampleRate: fields.getUint32(24, true), frames: fields.getUint32(40, true) / (2 * channels) };
}
