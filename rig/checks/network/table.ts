import type { NetworkRule } from "../../model/network.ts";
import type { Check } from "../check.ts";

export const NETWORK_CHECKS: { [K in NetworkRule["kind"]]: Check<K> } = {};
