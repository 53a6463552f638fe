import { z } from "zod";

export const modelSettings = z.strictObject({}).describe("The chat models of the improvising caller and the judge.");
