/** Pieces are compared at this rate, to be quick. */
const PROBE_RATE = 1000;

/**
 * The share of `sent`'s sound that is in `received`, by the shape of its waveform and whatever its level. Each 100 ms is
 * sought by itself, because playout moves audio in time when a machine is busy.
 */
export function likeness(sent, received, sampleRate) {
  const [size, step] = [sampleRate / 10, sampleRate / PROBE_RATE];
  const product = (a, aFrom, b, bFrom) => {
    let sum = 0;
    for (let at = 0; at < size; at += step) sum += a[aFrom + at] * b[bFrom + at];
    return (sum * step) / size;
  };
  const starts = Array.from({ length: sent.length / size }, (_, index) => index * size);
  const loud = starts.filter((start) => product(sent, start, sent, start) > 1000 ** 2);
  const powers = Float64Array.from({ length: received.length - size + 1 }, (_, at) =>
    product(received, at, received, at),
  );
  const isReceived = (start) => {
    const own = product(sent, start, sent, start);
    return powers.some((power, at) => product(sent, start, received, at) > 0.9 * Math.sqrt(own * power));
  };
  return loud.filter(isReceived).length / loud.length;
}
