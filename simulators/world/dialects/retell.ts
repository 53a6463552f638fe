import type { Context } from "hono";
import { z } from "zod";
import { type AskWorld, envelopeOf, identityOf, responseOf } from "./dialect.ts";

const variables = z.record(z.string(), z.unknown()).nullish();
const functionCall = z.object({
  name: z.string(),
  args: z.unknown().optional(),
  call: z
    .object({
      direction: z.string().nullish(),
      from_number: z.string().nullish(),
      to_number: z.string().nullish(),
      metadata: z.unknown().optional(),
      retell_llm_dynamic_variables: variables,
      custom_sip_headers: variables,
    })
    .nullish(),
});

/** The request of a Retell custom function. */
export async function answerRetell(context: Context, ask: AskWorld): Promise<Response> {
  const what = "a Retell function call with a name and args (for “args only”, post to /tools/NAME)";
  const { name, args, call } = await envelopeOf(context, functionCall, what);
  const from = call?.direction === "outbound" ? call.to_number : call?.from_number;
  const passedOn = [call?.metadata, call?.retell_llm_dynamic_variables, call?.custom_sip_headers];
  const request = { tool: name, body: JSON.stringify(args ?? {}), ...identityOf(context, passedOn, from) };
  return responseOf(await ask(request, context.req.raw));
}
