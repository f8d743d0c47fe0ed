// Lowering a phone camera's exposure, where its browser allows that. Stopping the track undoes it.

/** @typedef {{ min: number, max: number, step?: number }} Range */
/** @typedef {{ exposureMode?: string[], exposureCompensation?: Range, exposureTime?: Range }} Abilities */
/** @typedef {{ exposureMode?: string, exposureCompensation?: number, exposureTime?: number }} Exposure */

/** @type {WeakMap<MediaStreamTrack, { own: Exposure, stops: number }>} */
const lowered = new WeakMap();

/** @type {(value: number, range: Range) => number} */
const within = (value, { min, max, step }) =>
  Math.min(Math.max(step ? min + Math.round((value - min) / step) * step : value, min), max);

/**
 * Compensation is preferred, since the camera then still follows the light.
 * @type {(can: Abilities, own: Exposure, stops: number) => Exposure | null}
 */
function exposureFor(can, own, stops) {
  if (can.exposureCompensation && can.exposureCompensation.min < 0)
    return {
      exposureCompensation: within((own.exposureCompensation ?? 0) - stops, can.exposureCompensation),
    };
  if (!can.exposureTime || !own.exposureTime || !can.exposureMode?.includes("manual")) return null;
  if (!stops && own.exposureMode !== "manual") return { exposureMode: "continuous" };
  return { exposureMode: "manual", exposureTime: within(own.exposureTime / 2 ** stops, can.exposureTime) };
}

/**
 * Each stop halves the camera's own exposure. speedref sees from the picture whether it worked.
 * @type {(video: HTMLVideoElement, stops: number) => void}
 */
export function lowerExposure(video, stops) {
  const [track] = video.srcObject instanceof MediaStream ? video.srcObject.getVideoTracks() : [];
  const before = track && lowered.get(track);
  if (!track?.getCapabilities || stops === (before?.stops ?? 0)) return;
  const own = before?.stops ? before.own : /** @type {Exposure} */ (track.getSettings());
  lowered.set(track, { own, stops });
  const wanted = exposureFor(/** @type {Abilities} */ (track.getCapabilities()), own, stops);
  if (wanted)
    track.applyConstraints({ advanced: [/** @type {MediaTrackConstraintSet} */ (wanted)] }).catch(() => {});
}
