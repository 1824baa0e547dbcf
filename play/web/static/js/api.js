// Requests to the server.

import { $ } from "./dom.js";

const SLOW_MS = 4000;

export class Refusal extends Error {
  constructor(key, message) {
    super(message);
    this.key = key;
  }
}

async function send(path, options, patient) {
  const timer = patient ? null : setTimeout(() => ($("#slow").hidden = false), SLOW_MS);
  try {
    const response = await fetch(`/api/${path}`, options);
    const isJson = response.headers.get("Content-Type") === "application/json";
    const answer = await (isJson ? response.json() : response.text());
    if (!response.ok) throw new Refusal(answer.error ?? "server", answer.message ?? answer);
    return answer;
  } catch (error) {
    throw error instanceof Refusal ? error : new Refusal("offline", error.message);
  } finally {
    clearTimeout(timer);
    $("#slow").hidden = true;
  }
}

export const get = (path) => send(path, {});

/** A `patient` caller says by itself that the answer takes a while. */
export function post(path, body, { patient = false } = {}) {
  const headers = { "Content-Type": "application/json" };
  return send(path, { method: "POST", headers, body: JSON.stringify(body) }, patient);
}
