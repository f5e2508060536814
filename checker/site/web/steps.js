// Stepping through a construction. Without a script, only its last frame is shown.

/** @param {Element} within */
export function enableSteps(within) {
  for (const sequence of within.querySelectorAll(".steps")) {
    const frames = [...sequence.querySelectorAll(":scope > .step")];
    if (frames.length > 1) addControls(sequence, frames);
  }
}

/**
 * @param {Element} sequence
 * @param {Element[]} frames
 */
function addControls(sequence, frames) {
  const slider = Object.assign(document.createElement("input"), { type: "range", min: "1", max: `${frames.length}`, ariaLabel: "Step" });
  const counter = document.createElement("output");

  /** @param {number} step counted from 1; the slider keeps it in range */
  function show(step) {
    slider.valueAsNumber = step;
    frames.forEach((frame, index) => frame.classList.toggle("current", index + 1 === slider.valueAsNumber));
    counter.value = `${slider.value} of ${frames.length}`;
  }

  /**
   * @param {string} textContent
   * @param {() => number} target
   */
  function button(textContent, target) {
    return Object.assign(document.createElement("button"), { type: "button", textContent, onclick: () => show(target()) });
  }

  slider.addEventListener("input", () => show(slider.valueAsNumber));
  const controls = Object.assign(document.createElement("div"), { className: "stepper" });
  controls.append(
    button("First", () => 1),
    button("Back", () => slider.valueAsNumber - 1),
    button("Next", () => slider.valueAsNumber + 1),
    slider,
    counter,
  );
  sequence.prepend(controls);
  show(frames.length);
}
