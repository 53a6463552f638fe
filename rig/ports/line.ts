/** What lies between the caller's mouth and the wire. */
export interface Line {
  /** Sends one frame of the caller's, and returns it as the agent will hear it. */
  send(frame: Int16Array, index: number): Int16Array;
}
