// Light or dark: the system's choice, unless this browser has been given one.

export const chosenTheme = () => localStorage.getItem("theme") ?? "";

/** @param {string} theme "light", "dark", or "" for the system's. */
export function setTheme(theme) {
  localStorage.setItem("theme", theme);
  document.documentElement.dataset.theme = theme;
}
