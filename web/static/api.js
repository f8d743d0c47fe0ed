// Talking to the server.
import { sleep, toast } from "./dom.js";

const UNREACHABLE = "speedref is not answering. Is it still running?";

export async function request(method, path, body) {
  const sending = body && { headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`/api${path}`, { method, ...sending }).catch(() => {
    throw new Error(UNREACHABLE);
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

export const get = (path) => request("GET", path);

/** Send a change. If it is refused, the reason is shown and the answer is null. */
export const send = (path, body, method = "POST") =>
  request(method, path, body).catch((error) => {
    toast(error.message);
    return null;
  });

/**
 * Call `listener` with each new state, or with null while the server is away.
 * A browser allows six connections to a host, so one visible tab asks on behalf of them all.
 */
export function watchState(listener) {
  const channel = new BroadcastChannel("speedref-state");
  channel.onmessage = (message) => listener(message.data);
  let waiting = false;

  async function lead() {
    let version = -1;
    while (!document.hidden) {
      const state = await get(`/state?after=${version}`).catch(() => null);
      listener(state);
      channel.postMessage(state);
      if (!state || state.version === version) await sleep(state ? 100 : 1000);
      version = state?.version ?? -1;
    }
  }

  async function offerToLead() {
    if (waiting || document.hidden) return;
    waiting = true;
    await (navigator.locks?.request("speedref-state", lead) ?? lead());
    waiting = false;
    offerToLead();
  }

  document.addEventListener("visibilitychange", offerToLead);
  offerToLead();
}
