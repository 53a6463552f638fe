import { expect, test } from "vitest";
import { twilioSignature } from "./signature.ts";

test("the signature covers the URL and the fields in order of name", () => {
  const form = { From: "+15550100", CallSid: "CA1" };
  expect(twilioSignature("secret", "https://agent.example/voice", form)).toBe("qAs/QA8QlejS+NqLV4QF6oR+YmA=");
});
