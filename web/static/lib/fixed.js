// Which game has just been fixed on this page, and so is worth a report.

const NOT_FIXES = ["pause", "resume", "speed", "abandon", "undo"];

/** @type {{ game: number, page: string } | null} */
let fixed = null;

const currentPage = () => location.hash.split("?")[0];

/** @type {(game: number | null, command: Command) => void} */
export function noteCommand(game, { action }) {
  if (game && !NOT_FIXES.includes(action)) fixed = { game, page: currentPage() };
}

export function forgetFix() {
  fixed = null;
}

export function fixedGame() {
  if (fixed?.page !== currentPage()) forgetFix();
  return fixed?.game ?? null;
}
