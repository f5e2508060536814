// Runs the notebook's WebAssembly, off the page's thread so that it can be ended at any time.

/**
 * @typedef {object} Notebook
 * @property {WebAssembly.Memory} memory
 * @property {(length: number) => number} buffer
 * @property {() => number} evaluate
 */

/** @type {(message: import("./host.js").WorkerMessage) => void} */
const reply = (message) => postMessage(message);

try {
  const response = await fetch(new URL("../../../notebook.wasm", import.meta.url));
  if (!response.ok) throw new Error("this copy of the book has no notebook.wasm; build it with `./x book`");
  // Not every static host gives the file the media type that streaming asks for.
  const { instance } = await WebAssembly.instantiate(await response.arrayBuffer());
  const notebook = /** @type {Notebook} */ (/** @type {unknown} */ (instance.exports));
  onmessage = ({ data }) => reply(evaluate(notebook, data));
  reply({ ready: true });
} catch (error) {
  reply({ failure: `cells cannot run: ${error instanceof Error ? error.message : error}` });
}

/**
 * @param {Notebook} notebook
 * @param {import("./host.js").Cell} cell
 */
function evaluate(notebook, cell) {
  /** @param {number} length */
  const buffer = (length) => {
    // Resizing may grow the memory, so it comes before the memory is looked at.
    const address = notebook.buffer(length) >>> 0;
    return new Uint8Array(notebook.memory.buffer, address, length);
  };
  try {
    const question = new TextEncoder().encode(JSON.stringify(cell));
    buffer(question.length).set(question);
    return { panes: JSON.parse(new TextDecoder().decode(buffer(notebook.evaluate()))) };
  } catch (error) {
    return { failure: `the cell is too deep or too large for a browser; \`phasebook serve\` has more room (${error})` };
  }
}

export {};
