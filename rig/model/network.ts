/** Checks on what the packets of a call show. */
export type NetworkRule = never;
