import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

/**
 * Left alone, V8 lets garbage grow to three times what is in use, so the longer a run the higher its peak.
 * The setting reaches every thread, so it is made loose while media threads carry calls that a collection could delay.
 */
export function keepHeapTight(isTight: boolean): void {
  setFlagsFromString(`--heap-growing-percent=${isTight ? 20 : 200}`);
  if (!isTight) return;
  // The limit is set afresh only by a collection.
  setFlagsFromString("--expose-gc");
  runInNewContext("gc")();
}
