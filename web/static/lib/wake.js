// Keeping the screen on, since nobody touches it during a game.

let wanted = false;
/** @type {Promise<WakeLockSentinel | null> | null} */
let held = null;
// Safari grants a page's first lock only just after a tap, and any later one at any time.
let lastAnswer = /** @type {"none" | "granted" | "refused"} */ ("none");

async function request() {
  const lock = (await navigator.wakeLock?.request("screen").catch(() => null)) ?? null;
  lastAnswer = lock ? "granted" : "refused";
  return lock;
}

function hold() {
  const asked = request();
  // The system may take it back, as when the battery is low.
  const forget = () => {
    if (held === asked) held = null;
  };
  asked.then((lock) => lock?.addEventListener?.("release", forget));
  held = asked;
}

function update() {
  if (wanted && !document.hidden) {
    if (!held) hold();
  } else {
    held?.then((lock) => lock?.release());
    held = null;
  }
}

/** A lock that is not wanted yet is let go at once. It has opened the way for the next. */
function tapped() {
  if (lastAnswer === "granted") return;
  if (wanted) hold();
  else request().then((lock) => lock?.release());
}

/** @param {boolean} on */
export function keepScreenOn(on) {
  wanted = on;
  update();
}

// A browser drops the lock whenever the page is hidden.
document.addEventListener("visibilitychange", update);
for (const tap of ["click", "touchend", "keyup"]) document.addEventListener(tap, tapped);
