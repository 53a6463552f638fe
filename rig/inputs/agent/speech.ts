import { z } from "zod";

export const speechSettings = z.strictObject({}).describe("The services with which the rig hears and speaks.");
