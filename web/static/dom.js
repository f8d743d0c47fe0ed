// Building pages. Text only ever enters as text nodes, so a name cannot become markup.

function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") for (const pair of Object.entries(value)) element.style.setProperty(...pair);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, ...children);
}

export const h = (tag, attributes = {}, ...children) => build(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child !== false && child != null));
  return element;
}

const drawn = new WeakMap();

/** Refill an element only when `key` has changed, keeping the keyboard's place in it. */
export function redraw(element, key, draw) {
  const text = JSON.stringify(key);
  if (drawn.get(element) === text) return;
  drawn.set(element, text);
  const focused = element.contains(document.activeElement) && document.activeElement.dataset.key;
  fill(element, draw());
  if (focused) element.querySelector(`[data-key="${CSS.escape(focused)}"]`)?.focus({ preventScroll: true });
}

export const button = (label, onclick, attributes = {}) => h("button", { type: "button", onclick, ...attributes }, label);

export const field = (label, control) => h("label", { class: "field" }, h("span", {}, label), control);

export const panel = (title, ...children) => h("section", { class: "panel" }, h("h2", {}, title), children);

export const table = (headings, rows) =>
  h("div", { class: "scroll" }, h("table", {},
    h("thead", {}, h("tr", {}, headings.map((heading) => h("th", { scope: "col" }, heading)))),
    h("tbody", {}, rows.map((cells) => h("tr", {}, cells.map((cell) => h("td", {}, cell ?? "–")))))));

export function clock(seconds, tenths = false) {
  const whole = Math.max(0, Math.floor(seconds * 10 + 1e-6));
  const text = `${Math.floor(whole / 600)}:${String(Math.floor(whole / 10) % 60).padStart(2, "0")}`;
  return tenths ? `${text}.${whole % 10}` : text;
}

export const when = (moment) => new Date(moment).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

export const sleep = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));

let toastTimer;

export function toast(text) {
  const element = document.getElementById("toast");
  element.textContent = text;
  element.hidden = false;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (element.hidden = true), 7000);
}

/** Run `action` for each key in `keys`, unless the person is typing or a dialog is open. */
export function onKeys(keys, signal) {
  document.addEventListener("keydown", (event) => {
    const typing = event.target.matches("input:not([type=range]), select, textarea") || document.querySelector("dialog[open]");
    const action = keys[event.key.toLowerCase()];
    if (!action || typing || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action(event);
  }, { signal });
}
