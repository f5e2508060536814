// What a page needs of the world: something that evaluates cells, and somewhere to keep edits.

/**
 * @typedef {object} Cell
 * @property {string} kind
 * @property {string} source
 * @property {string} input
 * @property {string[]} views
 * @property {Record<string, string>} settings
 *
 * @typedef {{ view: string, html: string, error: string | null, lacksLlvm: boolean }} Pane
 * @typedef {{ ready: true } | { panes: Pane[] } | { failure: string }} WorkerMessage
 * @typedef {Record<string, { standing: string, score: number | null }>} Standings
 */

const MAX_CELL_SECONDS = 5;

/** Raise the number whenever what is stored changes its meaning. */
const STORAGE_PREFIX = "phasebook:1:";

const isServed = document.documentElement.dataset.host === "serve";

/** A browser may refuse to store anything. Edits then last as long as the page. */
export const storage = {
  /** @param {string} key */
  get(key) {
    try {
      return localStorage.getItem(STORAGE_PREFIX + key);
    } catch {
      return null;
    }
  },
  /**
   * @param {string} key
   * @param {string | null} value `null` removes it.
   * @returns {boolean} whether it was stored
   */
  set(key, value) {
    try {
      if (value === null) localStorage.removeItem(STORAGE_PREFIX + key);
      else localStorage.setItem(STORAGE_PREFIX + key, value);
      return true;
    } catch {
      return false;
    }
  },
};

/**
 * @param {Cell} cell
 * @param {boolean} withMine whether to show the student's phases beside the reference
 * @returns {Promise<Pane[]>} It is rejected with a message for the reader.
 */
export function evaluate(cell, withMine) {
  return isServed ? askServer(cell, withMine) : askWorker(cell);
}

/** Starts loading the notebook, for a reader who is about to need it. */
export function warmUp() {
  if (!isServed) startWorker().catch(() => {});
}

/** @returns {Promise<Standings | null>} `null` outside a kit */
export async function progress() {
  if (!isServed) return null;
  return fetch("progress").then((response) => response.json()).catch(() => null);
}

/**
 * @param {Cell} cell
 * @param {boolean} withMine
 */
async function askServer(cell, withMine) {
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(cell) };
  const response = await fetch(withMine ? "evaluate-mine" : "evaluate", request).catch(() => {
    throw new Error("`phasebook serve` does not answer; start it again, and your edits are kept");
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/** @type {Promise<Worker> | undefined} */
let worker;

/** The worker takes one cell at a time. @type {Promise<unknown>} */
let queue = Promise.resolve();

/** @param {Cell} cell */
function askWorker(cell) {
  const answer = queue.then(async () => {
    const running = await startWorker();
    running.postMessage(cell);
    const message = await nextMessage(running, MAX_CELL_SECONDS);
    return "panes" in message ? message.panes : [];
  });
  queue = answer.catch(() => {});
  return answer;
}

function startWorker() {
  if (!worker) {
    const starting = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    worker = nextMessage(starting).then(() => starting);
  }
  return worker;
}

/**
 * After any failure the worker is thrown away, and the next cell starts another.
 * @param {Worker} from
 * @param {number} [seconds] how long to wait
 * @returns {Promise<WorkerMessage>}
 */
function nextMessage(from, seconds) {
  return new Promise((resolve, reject) => {
    const timer = seconds && setTimeout(() => fail(`the cell was stopped after ${seconds} seconds`), seconds * 1000);
    /** @param {string} why */
    function fail(why) {
      clearTimeout(timer);
      from.terminate();
      worker = undefined;
      reject(new Error(why));
    }
    from.onerror = () => fail("the notebook cannot be started in this browser");
    from.onmessage = (/** @type {MessageEvent<WorkerMessage>} */ { data }) => {
      clearTimeout(timer);
      if ("failure" in data) fail(data.failure);
      else resolve(data);
    };
  });
}
