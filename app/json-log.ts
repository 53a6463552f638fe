import { type DestinationStream, type Logger, pino } from "pino";

/** The log of a command that runs until it is stopped: JSON Lines. */
export function jsonLog(stream: DestinationStream): Logger {
  return pino(
    { base: undefined, timestamp: pino.stdTimeFunctions.isoTime, formatters: { level: (level) => ({ level }) } },
    stream,
  );
}
