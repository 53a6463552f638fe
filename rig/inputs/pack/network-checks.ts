import type { NetworkRule } from "../../model/network.ts";
import type { Row } from "./check-rows.ts";

export const NETWORK_ROWS: Record<NetworkRule["kind"], Row> = {};
