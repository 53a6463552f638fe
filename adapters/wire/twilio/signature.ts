import { createHmac } from "node:crypto";

/** The value of `X-Twilio-Signature`: over the URL as it is written, then each form field in order of name. */
export function twilioSignature(authToken: string, url: string, form: Record<string, string> = {}): string {
  const fields = Object.keys(form)
    .sort()
    .map((name) => name + form[name]);
  return createHmac("sha1", authToken)
    .update(url + fields.join(""))
    .digest("base64");
}
