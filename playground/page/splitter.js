// The bar between the code and the game, which a pointer or the arrow keys move.
import { byId } from "./dom.js";

const LEAST_PERCENT = 20;
const MOST_PERCENT = 75;

export function enableSplitter() {
  const bar = byId("splitter");
  /** @param {number} percent */
  function moveTo(percent) {
    const clamped = Math.max(LEAST_PERCENT, Math.min(percent, MOST_PERCENT));
    bar.ariaValueNow = clamped.toFixed(0);
    document.body.style.setProperty("--split", `${clamped}%`);
  }

  // The game's frame would take the pointer from the bar.
  bar.onpointerdown = (event) => {
    bar.setPointerCapture(event.pointerId);
    document.body.classList.add("resizing");
  };
  bar.onlostpointercapture = () => document.body.classList.remove("resizing");
  bar.onpointermove = (event) => bar.hasPointerCapture(event.pointerId) && moveTo((100 * event.clientX) / innerWidth);
  bar.onkeydown = (event) => {
    const step = { ArrowLeft: -2, ArrowRight: 2 }[event.key];
    if (step) moveTo(Number(bar.ariaValueNow) + step);
  };
}
