// Bringing a video or an archive: dropping it, progress, and cancelling.
import { get, send } from "./api.js";
import { button, field, fill, h, sleep } from "./dom.js";

const SLOW_MOTIONS = [2, 4, 8, 16, 32];

export function uploadPanel(signal) {
  const status = h("div", { role: "status", class: "row" });
  const slowed = h("select", {}, h("option", { value: "" }, "Normal speed"),
    SLOW_MOTIONS.map((times) => h("option", { value: times }, `Slow motion, ${times} times slower`)));
  const working = (text, share, cancel) =>
    fill(status, h("span", {}, text), h("progress", { value: share, "aria-label": text }), button("Cancel", cancel));
  const failed = (text) => fill(status, h("span", { class: "problem" }, text));
  const open = (games) => (games.length ? (location.hash = `#/game/${games[0]}`) : failed("It holds no game."));

  async function follow(job) {
    if (job?.state !== "working") return;
    const bar = working(`Refereeing ${job.name}`, 0, () => send("/upload", null, "DELETE")).querySelector("progress");
    while (job?.state === "working" && !signal.aborted) {
      bar.value = job.progress;
      await sleep(250);
      job = await send("/upload", null, "GET");
    }
    if (signal.aborted) return;
    if (job?.state === "done") open(job.games);
    else failed(job?.error ?? "Cancelled; nothing was kept.");
  }

  // fetch cannot report the progress of an upload.
  function bring(file) {
    if (!file) return;
    const archive = file.name.toLowerCase().endsWith(".zip");
    const sending = Object.assign(new XMLHttpRequest(), { responseType: "json" });
    const bar = working(`Copying ${file.name}`, 0, () => sending.abort()).querySelector("progress");
    sending.upload.onprogress = (event) => (bar.value = event.loaded / event.total);
    sending.onabort = () => failed("Cancelled; nothing was kept.");
    sending.onerror = () => failed(`${file.name} could not be sent. It may be over the limit of 8 GB, or another video may be under way.`);
    sending.onload = () => {
      if (sending.status !== 200) failed(sending.response.error);
      else if (archive) open(sending.response.games);
      else follow({ ...sending.response, state: "working", progress: 0 });
    };
    sending.open("POST", `/api/${archive ? "import" : "upload"}?${new URLSearchParams({ name: file.name, slowed: slowed.value })}`);
    sending.send(file);
  }

  document.addEventListener("dragover", (event) => event.preventDefault(), { signal });
  document.addEventListener("drop", (event) => (event.preventDefault(), bring(event.dataTransfer.files[0])), { signal });
  get("/upload").then(follow);
  const picker = h("input", { type: "file", accept: "video/*,.mkv,.zip", onchange: () => (bring(picker.files[0]), (picker.value = "")) });
  return h("section", { class: "panel drop" },
    h("label", {}, h("b", {}, "Bring a video"), " Drop one anywhere on this page, or an archive from another computer. ", picker),
    h("div", { class: "row" }, field("The video plays at", slowed)), status);
}
