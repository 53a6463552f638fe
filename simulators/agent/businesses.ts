import { RigError } from "../../rig/model/errors.ts";
import { list } from "../../rig/model/wording.ts";
import { orderStatus } from "./order-status/order-status.ts";
import { rideBooking } from "./ride-booking/ride-booking.ts";

/** Each is named after the shipped pack that tests it. */
export const BUSINESSES = { "order-status": orderStatus, "ride-booking": rideBooking };

export type BusinessName = keyof typeof BUSINESSES;

export const DEFAULT_BUSINESS: BusinessName = "order-status";

export function parseBusiness(name: string): BusinessName {
  if (Object.hasOwn(BUSINESSES, name)) return name as BusinessName;
  throw new RigError({
    code: "bad-input",
    message: `The reference agent has no business named ${JSON.stringify(name)}.`,
    hint: `Choose from ${list(Object.keys(BUSINESSES), "or")}.`,
  });
}
