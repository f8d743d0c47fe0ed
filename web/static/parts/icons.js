// Line icons, drawn on a grid of 24.
import { html } from "../vendor/lit.js";

const PATHS = {
  back: "M9 14 4 9l5-5M4 9h10a6 6 0 0 1 0 12h-3",
  camera: "M3 8a2 2 0 0 1 2-2h9a2 2 0 0 1 2 2v8a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2zM16 11l5-3v8l-5-3",
  check: "m5 13 4 4L19 7",
  cross: "M6 6l12 12M18 6 6 18",
  download: "M12 4v11m-5-5 5 5 5-5M5 20h14",
  film: "M4 5h16v14H4zM8 5v14M16 5v14M4 10h4m-4 4h4m8-4h4m-4 4h4",
  fix: "m4 20 1-4L16 5l3 3L8 19zM14 7l3 3",
  flag: "M6 21V4m0 1h12l-3 4 3 4H6",
  flip: "M20 12a8 8 0 1 1-3-6.200M20 4v5h-5",
  laptop: "M5 6a1 1 0 0 1 1-1h12a1 1 0 0 1 1 1v10H5zM2 19h20M12 8v.010",
  late: "M12 8v5l3 2M12 21a8 8 0 1 0 0-16 8 8 0 0 0 0 16M9 2h6",
  link: "m10 14 4-4M8 11l-2 2a3.500 3.500 0 0 0 5 5l2-2m3-3 2-2a3.500 3.500 0 0 0-5-5l-2 2",
  moon: "M20 14A8 8 0 0 1 10 4a8 8 0 1 0 10 10",
  mute: "M4 9v6h4l5 4V5L8 9zM17 9l5 6m0-6-5 6",
  next: "m6 6 9 6-9 6zM18 6v12",
  pause: "M8 5v14M16 5v14",
  phone: "M7 5a2 2 0 0 1 2-2h6a2 2 0 0 1 2 2v14a2 2 0 0 1-2 2H9a2 2 0 0 1-2-2zM11 18h2",
  plus: "M12 5v14M5 12h14",
  print: "M7 9V4h10v5M7 17H4V9h16v8h-3M7 14h10v6H7z",
  play: "m7 5 12 7-12 7z",
  power: "M12 3v9M7 6.300a8 8 0 1 0 10 0",
  previous: "m18 6-9 6 9 6zM6 6v12",
  query: "M9 9a3 3 0 1 1 4.500 2.600C12.500 12.200 12 13 12 14m0 4v.010",
  search: "M11 18a7 7 0 1 0 0-14 7 7 0 0 0 0 14m5-2 4 4",
  settings: "M4 7h9m4 0h3M4 17h3m4 0h9M15 5v4M9 15v4",
  share: "M12 15V4M8 8l4-4 4 4M5 12v8h14v-8",
  sound: "M4 9v6h4l5 4V5L8 9zM16.500 9a4 4 0 0 1 0 6M19 6.500a8 8 0 0 1 0 11",
  star: "m12 3 2.700 5.800 6.300.800-4.600 4.400 1.200 6.300-5.600-3.100-5.600 3.100L7.600 14 3 9.600l6.300-.800z",
  stepBack: "m14 7-5 5 5 5",
  stepOn: "m10 7 5 5-5 5",
  swap: "M4 8h15m-4-4 4 4-4 4M20 16H5m4-4-4 4 4 4",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  trophy: "M7 4h10v5a5 5 0 0 1-10 0zM7 6H4a4 4 0 0 0 3.500 5M17 6h3a4 4 0 0 1-3.500 5M12 14v5m-4 1h8",
  tv: "M3 5h18v12H3zM8 21h8",
  upload: "M12 16V5m-5 5 5-5 5 5M5 20h14",
  warning: "M12 4 2.500 20h19zM12 10v4m0 3v.010",
};

/** @typedef {keyof typeof PATHS} Icon */

/** @param {Icon} name */
export const icon = (name) =>
  html`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d=${PATHS[name]} /></svg>`;
