// The time in a replay. It follows the video where there is one, and a clock of its own elsewhere.
import { h } from "./dom.js";

export function playhead(game, start, end, onMove, signal) {
  const video = h("video", { playsinline: true, preload: "auto", hidden: true, "aria-label": "The recording" });
  video.muted = true;
  const head = { video, time: start, playing: false, rate: 1, seek, play };
  let reel = null;
  let stamp = 0;

  function load() {
    const found = game.videos.findLast((each) => each.start <= head.time && head.time < (each.end ?? Infinity)) ?? null;
    const changed = found !== reel;
    reel = found;
    video.hidden = !reel;
    if (reel && changed) video.src = `/api/sessions/${game.session}/videos/${reel.file}`;
    return changed;
  }

  function steer() {
    video.playbackRate = head.rate;
    // A seek that overtakes a play request rejects it, which is no fault.
    if (head.playing && reel) video.play().catch(() => {});
    else video.pause();
  }

  function seek(time) {
    head.time = Math.min(end, Math.max(start, time));
    load();
    if (reel) video.currentTime = head.time - reel.start;
    steer();
    onMove();
  }

  function play(playing, rate = head.rate) {
    Object.assign(head, { playing, rate });
    seek(playing && head.time >= end ? start : head.time);
  }

  function frame(now) {
    if (signal.aborted) return video.pause();
    if (head.playing) {
      const filmed = reel && !video.ended && !video.error;
      if (!filmed) head.time += ((now - stamp) / 1000) * head.rate;
      else if (video.readyState > 1) head.time = reel.start + video.currentTime;
      if (head.time >= end) play(false);
      else if (load()) seek(head.time);
      onMove();
    }
    stamp = now;
    requestAnimationFrame(frame);
  }

  requestAnimationFrame(frame);
  return head;
}
