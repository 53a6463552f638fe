import type { Fault } from "../problems.ts";

export type Environment = Record<string, string | undefined>;

export const VARIABLE = /\$\{([A-Za-z_]\w*)\}/g;

export function variablesIn(text: string): string[] {
  return [...text.matchAll(VARIABLE)].map(([, name = ""]) => name);
}

/** An empty variable counts as unset, because that is how CI hands over a secret that it does not have. */
export function variable(name: string, env: Environment): string | undefined {
  return (Object.hasOwn(env, name) && env[name]) || undefined;
}

export function unsetIn(text: string, env: Environment): string[] {
  return variablesIn(text).filter((name) => variable(name, env) === undefined);
}

/** Leaves unset variables as they are. */
export function expand(text: string, env: Environment): string {
  return text.replace(VARIABLE, (written, name: string) => variable(name, env) ?? written);
}

export function unsetFault(name: string): Fault {
  return { cause: `The environment variable ${name} is not set, or is empty.`, cure: `Set it: export ${name}=…` };
}
