export const CODEC_NAMES = ["PCMU", "PCMA"] as const;
export type CodecName = (typeof CODEC_NAMES)[number];

/** RFC 3551 §6. */
export const STATIC_PAYLOAD_TYPES: Record<CodecName, number> = { PCMU: 0, PCMA: 8 };
