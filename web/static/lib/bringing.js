// The videos and archives that are being brought in. The server queues the videos once it has them.
import { ask, change, messageOf } from "./api.js";
import { sleep } from "./format.js";

/**
 * @typedef {object} Job
 * @property {string} name
 * @property {"waiting" | "copying" | Api.UploadStatus["state"]} state
 * @property {number} progress
 * @property {string | null} text What went wrong, or what is worth knowing.
 * @property {number[]} games
 * @property {{ label: string, act: () => unknown }[]} offers What could be done with a duplicate.
 * @property {() => unknown} cancel
 * @property {number} [id] The server's, once it has the video.
 * @property {(answer: Api.Answer) => unknown} [sendAgain] Only while this page has the file.
 */

const POLL = 250; // ms
const DISMISSED = "dismissed-uploads";

/** @type {Job[]} */
export const jobs = [];
export const changes = new EventTarget();
/** Files are copied one at a time, which keeps their order. @type {Promise<unknown>} */
let copying = Promise.resolve();
let isFollowing = false;

// Until a file has been copied, only this page knows of it.
addEventListener("beforeunload", (event) => {
  if (jobs.some((job) => !job.id && !isOver(job))) event.preventDefault();
});

/** @type {(job: Job, news: Partial<Job>) => void} */
function update(job, news) {
  Object.assign(job, news);
  changes.dispatchEvent(new Event("change"));
}

export const isOver = (/** @type {Job} */ job) => ["done", "failed", "cancelled"].includes(job.state);

/** @returns {string[]} */
const dismissed = () => JSON.parse(sessionStorage.getItem(DISMISSED) ?? "[]");

/** @param {Job} job */
export function dismiss(job) {
  sessionStorage.setItem(DISMISSED, JSON.stringify([...dismissed(), `${job.id} ${job.name}`]));
  jobs.splice(jobs.indexOf(job), 1);
  update(job, {});
}

/** @param {string} name */
function addJob(name) {
  /** @type {Job} */
  const job = {
    name,
    state: "waiting",
    progress: 0,
    text: null,
    games: [],
    offers: [],
    cancel: () => update(job, { state: "cancelled" }),
  };
  jobs.push(job);
  update(job, {});
  return job;
}

/**
 * Not through fetch, which cannot report the progress of an upload.
 * @template Reply
 * @param {Job} job
 * @param {string} address
 * @param {File} file
 * @returns {Promise<Reply | null>} Null if it was cancelled.
 */
const send = (job, address, file) =>
  new Promise((done, fail) => {
    const request = Object.assign(new XMLHttpRequest(), { responseType: "json" });
    request.upload.onprogress = (event) => update(job, { progress: event.loaded / event.total });
    request.onabort = () => done(null);
    request.onerror = () =>
      fail(new Error(`${file.name} could not be sent. It may be over the limit of 8 GB.`));
    request.onload = () =>
      request.status === 200 ? done(request.response) : fail(new Error(request.response?.error));
    request.open("POST", address);
    request.send(file);
    update(job, { state: "copying", cancel: () => request.abort() });
  });

/**
 * @template Reply
 * @param {File} file
 * @param {string} route
 * @param {Record<string, string>} query
 * @param {(job: Job, reply: Reply) => unknown} onReply
 */
function copy(file, route, query, onReply) {
  const job = addJob(file.name);
  const address = `/api/${route}?${new URLSearchParams({ name: file.name, ...query })}`;
  copying = copying
    .then(async () => {
      const reply = isOver(job) ? null : await send(job, address, file);
      if (reply) onReply(job, reply);
      else update(job, { state: "cancelled" });
    })
    .catch((error) => update(job, { state: "failed", text: messageOf(error) }));
}

/** @type {(job: Job, status: Api.UploadStatus) => void} */
function show(job, { id, state, queued, progress, games, answers, error, note }) {
  const again = job.sendAgain;
  update(job, {
    id,
    state: queued ? "waiting" : state,
    progress,
    games,
    text: error ?? note,
    offers: again ? answers.map(({ answer, label }) => ({ label, act: () => again(answer) })) : [],
    cancel: () => change("DELETE /upload", { query: { id: String(id) } }),
  });
}

/** Keep the jobs that the server has up to date, until all are over. */
async function follow() {
  const unfinished = () => jobs.filter((job) => job.id && !isOver(job));
  if (isFollowing) return;
  isFollowing = true;
  while (unfinished().length) {
    await sleep(POLL);
    const asked = unfinished();
    const { items } = await ask("GET /uploads").catch(() => ({ items: [] }));
    for (const job of asked) {
      const status = items.find(({ id }) => id === job.id);
      if (status) show(job, status);
      else update(job, { state: "failed", text: `speedref stopped before ${job.name} was refereed.` });
    }
  }
  isFollowing = false;
}

/** @type {(file: File, query: Record<string, string>) => void} */
function bringVideo(file, query) {
  copy(file, "upload", query, (job, /** @type {Api.UploadStatus} */ status) => {
    job.sendAgain = (answer) => {
      bringVideo(file, { ...query, answer });
      dismiss(job);
    };
    show(job, status);
    follow();
  });
}

/**
 * @param {File} file
 * @param {string} slowed Blank leaves the speed to the video itself.
 */
export function bring(file, slowed) {
  if (file.name.toLowerCase().endsWith(".zip")) {
    copy(file, "import", {}, (job, /** @type {Api.Imported} */ { games }) =>
      update(job, { state: "done", games }),
    );
  } else {
    bringVideo(file, { slowed, modified: new Date(file.lastModified).toISOString() });
  }
}

/** @param {File} file */
export const restoreBackup = (file) =>
  copy(file, "restore", {}, (job, /** @type {Api.Restored} */ { games, added }) =>
    update(job, { state: "done", text: `Games in the backup: ${games}. Added to the history: ${added}.` }),
  );

/** Take up the videos that the server was given by another page, if they need telling of. */
export async function catchUp() {
  for (const status of (await ask("GET /uploads")).items) {
    const isKnown = jobs.some(({ id }) => id === status.id);
    const isNews = status.state === "failed" && !dismissed().includes(`${status.id} ${status.name}`);
    if (!isKnown && (status.state === "working" || isNews)) show(addJob(status.name ?? ""), status);
  }
  follow();
}
