// Questions and passing messages.
import { html, render } from "../vendor/lit.js";

const TOAST_LIFE = 7000; // ms
let toastTimer = 0;

/** @param {string} text */
export function toast(text) {
  const element = /** @type {HTMLElement} */ (document.getElementById("toast"));
  element.textContent = text;
  element.hidden = false;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(hideToast, TOAST_LIFE);
}

export function hideToast() {
  /** @type {HTMLElement} */ (document.getElementById("toast")).hidden = true;
}

/**
 * Show a dialog. It gives what `close` is called with, or null if it is dismissed.
 * Its buttons answer to the keys that they name in `aria-keyshortcuts`.
 * @template Value
 * @param {string} title
 * @param {(close: (value: Value | null) => void) => unknown} content
 * @returns {Promise<Value | null>}
 */
export function dialog(title, content, dismissal = "Cancel") {
  const element = document.createElement("dialog");
  return new Promise((resolve) => {
    /** @param {Value | null} value */
    const close = (value) => {
      resolve(value);
      element.close();
      element.remove();
    };
    element.setAttribute("aria-label", title);
    element.addEventListener("close", () => close(null));
    element.addEventListener("click", (event) => event.target === element && close(null));
    element.addEventListener("keydown", (event) => {
      event.stopPropagation();
      if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
      const button = element.querySelector(`[aria-keyshortcuts="${CSS.escape(event.key)}"]`);
      if (button instanceof HTMLElement) button.click();
    });
    addEventListener("hashchange", () => close(null), { once: true });
    render(
      html`<div class="stack">
        <h2>${title}</h2>
        ${content(close)}
        <button class="plain" autofocus @click=${() => close(null)}>${dismissal}</button>
      </div>`,
      element,
    );
    document.body.append(element);
    element.showModal();
    // The focus goes to the last button, and would take a long dialog to its end.
    element.scrollTop = 0;
  });
}

/**
 * @template Value
 * @param {string} question
 * @param {{ label: string, value: Value, danger?: boolean }[]} options
 * @returns {Promise<Value | null>}
 */
export const choose = (question, options, explanation = "") =>
  dialog(
    question,
    (close) => html`${explanation && html`<p class="quiet">${explanation}</p>`}
      ${options.map(
        ({ label, value, danger }) =>
          html`<button class=${danger ? "danger" : "primary"} @click=${() => close(value)}>
            ${label}
          </button>`,
      )}`,
  );

/** @type {(question: string, label: string, explanation?: string) => Promise<boolean | null>} */
export const confirmed = (question, label, explanation) =>
  choose(question, [{ label, value: true, danger: true }], explanation);
