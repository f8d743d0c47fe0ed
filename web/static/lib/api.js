// Asking the server. Each route's reply has its type in replies.d.ts.
import { choose, hideToast, toast } from "./dialogs.js";
import { noteCommand } from "./fixed.js";

/** @typedef {{ id?: number | string, query?: Record<string, string>, body?: object }} Options */

/** Only other devices are served over HTTPS. */
export const isPairedDevice = location.protocol === "https:";

export const AWAY = isPairedDevice
  ? "This device is out of touch. It may have been unpaired or left the Wi-Fi, or speedref has stopped."
  : "speedref is not answering. Is it still running?";

class Refusal extends Error {
  /** @param {Api.Refusal} reply */
  constructor(reply) {
    super(reply.error);
    this.answers = reply.answers ?? [];
  }
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/**
 * The response, if it is a success. Otherwise it throws, with the server's words.
 * @param {string} address
 * @param {RequestInit} [init]
 */
export async function fetchOk(address, init) {
  const response = await fetch(address, init).catch(() => {
    throw new Error(AWAY);
  });
  // Loaded again, the page of a phone that has been unpaired says how to pair it.
  if (response.status === 403 && init?.method === "GET") location.reload();
  if (!response.ok) throw new Refusal(await response.json());
  return response;
}

/**
 * @template {keyof Api.Routes} Route
 * @param {Route} route
 * @param {Options} [options]
 * @returns {Promise<Api.Routes[Route]>}
 */
export async function ask(route, { id, query, body } = {}) {
  const [method, path] = route.split(" ");
  const search = query ? `?${new URLSearchParams(query)}` : "";
  const headers = { "Content-Type": "application/json" };
  // With keepalive, a change made just as the page closes still arrives.
  const sending = body && { headers, body: JSON.stringify(body), keepalive: true };
  const address = `/api${path.replace("{}", encodeURIComponent(id ?? ""))}${search}`;
  return (await fetchOk(address, { method, ...sending })).json();
}

/**
 * Like `ask`, but a question from the server is put to the person. Null if they back out.
 * @template {keyof Api.Routes} Route
 * @param {Route} route
 * @param {Options} [options]
 * @returns {Promise<Api.Routes[Route] | null>}
 */
export async function negotiate(route, options = {}) {
  try {
    return await ask(route, options);
  } catch (error) {
    if (!(error instanceof Refusal && error.answers.length)) throw error;
    const answers = error.answers.map(({ answer, label }) => ({ label, value: answer }));
    const answer = await choose(error.message, answers);
    return answer && negotiate(route, { ...options, body: { ...options.body, answer } });
  }
}

/** @type {Promise<unknown>} */
let previous = Promise.resolve();

/**
 * Send a change, after any that is still on its way. A refusal gives null, and is shown until
 * the next change.
 * @template {keyof Api.Routes} Route
 * @param {Route} route
 * @param {Options} [options]
 * @returns {Promise<Api.Routes[Route] | null>}
 */
export function change(route, options) {
  hideToast();
  const sent = previous
    .then(() => negotiate(route, options))
    .catch((error) => {
      toast(messageOf(error));
      return null;
    });
  previous = sent;
  return sent;
}

/** @param {object} body */
export const changeSettings = (body) => change("POST /settings", { body });

/** @type {Obey} */
export async function obeyLive(command) {
  const state = await change("POST /commands", { body: command });
  if (state) noteCommand(state.game_id, command);
  return state;
}

/**
 * Keeps a reply up to date: it is asked for again whenever `key` changes.
 * @template Reply
 * @param {() => void} redraw
 * @param {Reply | null} [first]
 */
export function following(redraw, first = null) {
  let [reply, asked] = [first, ""];
  /** @type {(key: unknown, load: () => Promise<Reply>) => Reply | null} */
  return (key, load) => {
    const wanted = JSON.stringify(key);
    if (wanted !== asked) {
      asked = wanted;
      load().then(
        (fresh) => {
          if (asked !== wanted) return;
          reply = fresh;
          redraw();
        },
        () => {
          // The server is away, or the game is not stored yet. A later state tries again.
          setTimeout(() => {
            if (asked === wanted) asked = "";
          }, 1000);
        },
      );
    }
    return reply;
  };
}
