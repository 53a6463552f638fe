import type { ComponentChildren } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { messageOf } from "../../../rig/model/errors.ts";
import type { ApiProblem } from "../../api/common.ts";

type Query = Record<string, string | number | undefined>;

export function apiUrl(path: string, query: Query = {}): string {
  const given = Object.entries(query).flatMap(([key, value]) => (value || value === 0 ? [[key, String(value)]] : []));
  return `/api/v1${path}${given.length > 0 ? `?${new URLSearchParams(given)}` : ""}`;
}

export async function ask<T>(url: string, init?: RequestInit): Promise<T> {
  const response = await fetch(url, init).catch(() => {
    throw new Error("The service did not answer. Is `sidetone serve` still running?");
  });
  if (response.ok) return response.json();
  const { message, hint }: ApiProblem = await response.json();
  throw new Error(hint ? `${message} ${hint}` : message);
}

export function post<T>(path: string, body: object = {}): Promise<T> {
  const headers = { "Content-Type": "application/json" };
  return ask(apiUrl(path), { method: "POST", headers, body: JSON.stringify(body) });
}

export interface Asked<T> {
  /** The last answer stays while the next is awaited. */
  data?: T;
  error?: string;
  reload(): void;
}

export function useApi<T>(path: string, query?: Query): Asked<T> {
  const url = apiUrl(path, query);
  const [state, setState] = useState<Omit<Asked<T>, "reload">>({});
  const [round, setRound] = useState(0);
  // An ordinary effect would wait for the page to be painted first.
  useLayoutEffect(() => {
    let isCurrent = true;
    ask<T>(url).then(
      (data) => isCurrent && setState({ data }),
      (error) => isCurrent && setState({ error: messageOf(error) }),
    );
    return () => {
      isCurrent = false;
    };
  }, [url, round]);
  return { ...state, reload: () => setRound((done) => done + 1) };
}

export function Loaded<T>({ asked, children }: { asked: Asked<T>; children(data: T): ComponentChildren }) {
  if (asked.error) return <Failure message={asked.error} />;
  if (asked.data !== undefined) return <>{children(asked.data)}</>;
  return (
    <p class="empty" aria-busy="true">
      Loading…
    </p>
  );
}

export function Failure({ message }: { message: string }) {
  return (
    <p class="notice failed" role="alert">
      {message}
    </p>
  );
}
