// A cell is a form. Its fields, as a query string, are what is run, what is saved and what is shared.

import { evaluate, progress, storage, warmUp } from "./host.js";
import { enableSteps } from "./steps.js";

/** Raise it whenever the fields of a link change their meaning. */
const LINK_VERSION = "1";

export class LiveCell {
  #form;
  #panes;
  #status;
  #key;
  #original;
  #originalPanes;
  #isRunning = false;
  /** The fields that are waiting for the run before them. @type {URLSearchParams | undefined} */
  #next;

  /** @param {HTMLFormElement} form */
  constructor(form) {
    this.#form = form;
    this.#panes = /** @type {HTMLElement} */ (form.querySelector(".panes"));
    this.#status = /** @type {HTMLElement} */ (form.querySelector("[role=status]"));
    this.#key = `${form.closest("article")?.dataset.page}:${form.id}`;
    this.#original = this.#fields();
    this.#originalPanes = this.#panes.innerHTML;

    for (const editor of form.querySelectorAll("textarea")) editor.readOnly = false;
    enableSteps(this.#panes);
    this.#listen();
    const saved = storage.get(this.#key);
    if (!this.#openLink() && saved !== null) this.#load(new URLSearchParams(saved));
  }

  #listen() {
    const form = this.#form;
    form.addEventListener("focusin", ({ target }) => {
      if (target instanceof HTMLTextAreaElement || target instanceof HTMLInputElement && target.name) warmUp();
    });
    form.addEventListener("input", ({ target }) => {
      if (!(target instanceof Element) || !target.hasAttribute("name")) return;
      this.#fitEditors();
      this.#save(this.#fields());
      // A problem is checked only when the reader asks.
      if (form.dataset.kind !== "problem") void this.#run(this.#fields());
    });
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#submit(event.submitter);
    });
    form.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      this.#submit(form.querySelector("button[name=action]"));
    });
    form.querySelector("[data-action=restore]")?.addEventListener("click", () => this.#restore());
    form.querySelector("[data-action=share]")?.addEventListener("click", () => void this.#share());
    addEventListener("hashchange", () => this.#openLink());
  }

  /** @param {HTMLElement | null} button */
  #submit(button) {
    const fields = this.#fields();
    if (button instanceof HTMLButtonElement && button.name) fields.set(button.name, button.value);
    this.#load(fields);
    this.#save(fields);
  }

  /** A shared cell is shown, but replaces the reader's own edit only once it is edited too. */
  #openLink() {
    const prefix = `#${this.#form.id}?`;
    if (!location.hash.startsWith(prefix)) return false;
    const fields = new URLSearchParams(location.hash.slice(prefix.length));
    this.#form.scrollIntoView();
    if (fields.get("v") !== LINK_VERSION) {
      this.#status.textContent = "That link is for another edition of the book.";
      return false;
    }
    fields.delete("v");
    fields.delete("mine");
    this.#load(fields);
    return true;
  }

  async #share() {
    const fields = this.#fields();
    fields.delete("mine");
    history.replaceState(null, "", `#${this.#form.id}?v=${LINK_VERSION}&${fields}`);
    try {
      await navigator.clipboard.writeText(location.href);
      this.#status.textContent = "The link is copied.";
    } catch {
      this.#status.textContent = "The link is in the address bar.";
    }
  }

  #restore() {
    this.#next = undefined;
    this.#form.querySelector("textarea")?.focus();
    this.#panes.innerHTML = this.#originalPanes;
    this.#fill(this.#original);
    this.#save(this.#original);
    enableSteps(this.#panes);
    this.#status.textContent = "";
    if (this.#isRunning) void this.#run(this.#original);
  }

  #fields() {
    const entries = [...new FormData(this.#form)].map(([name, value]) => [name, String(value)]);
    return new URLSearchParams(entries);
  }

  /** @param {URLSearchParams} fields */
  #load(fields) {
    this.#fill(fields);
    void this.#run(fields);
  }

  /** @param {URLSearchParams} fields */
  #fill(fields) {
    for (const control of this.#form.querySelectorAll("input[name], select, textarea")) {
      const field = /** @type {HTMLInputElement} */ (control);
      const value = fields.get(field.name);
      if (field.type === "checkbox") field.checked = fields.getAll(field.name).includes(field.value);
      else if (value !== null && value !== field.value) field.value = value;
    }
    this.#fitEditors();
    this.#form.classList.toggle("edited", String(fields) !== String(this.#original));
  }

  /** @param {URLSearchParams} fields */
  #save(fields) {
    const isEdited = String(fields) !== String(this.#original);
    this.#form.classList.toggle("edited", isEdited);
    if (!storage.set(this.#key, isEdited ? String(fields) : null)) {
      this.#form.classList.add("unsaved");
    }
    // Otherwise a reload would bring back the link's version.
    if (location.hash.startsWith(`#${this.#form.id}?`)) history.replaceState(null, "", `#${this.#form.id}`);
  }

  #fitEditors() {
    for (const editor of this.#form.querySelectorAll("textarea")) {
      editor.rows = editor.value.split("\n").length;
    }
  }

  /**
   * While one run is under way, only the latest edit waits for its turn.
   * @param {URLSearchParams} fields
   */
  async #run(fields) {
    this.#next = fields;
    if (this.#isRunning) return;
    this.#isRunning = true;
    this.#panes.ariaBusy = "true";
    while (this.#next) {
      const current = this.#next;
      this.#next = undefined;
      const withMine = current.has("mine") && (await progress()) !== null;
      const panes = await evaluate(this.#cell(current), withMine).then(
        (panes) => panes.map((pane) => this.#element(pane, current)),
        (error) => [failurePane(error.message)],
      );
      this.#show(panes);
    }
    this.#isRunning = false;
    this.#panes.ariaBusy = "false";
  }

  /** @param {URLSearchParams} fields */
  #cell(fields) {
    const { source = "", input = "", ...settings } = Object.fromEntries(fields);
    return { kind: this.#form.dataset.kind ?? "", source, input, views: fields.getAll("view"), settings };
  }

  /**
   * A browser has no LLVM, but the page has what LLVM made of the book's own program.
   * @param {import("./host.js").Pane} pane
   * @param {URLSearchParams} fields
   */
  #element(pane, fields) {
    const spare = this.#form.querySelector("template")?.content.querySelector(`[data-view="${pane.view}"]`);
    const holder = document.createElement("div");
    holder.innerHTML = pane.lacksLlvm && spare ? spare.outerHTML : pane.html;
    if (pane.lacksLlvm && spare && ["source", "function"].some((name) => fields.get(name) !== this.#original.get(name))) {
      holder.firstElementChild?.classList.add("stale");
      holder.querySelector("header")?.append(", before your edit (LLVM needs `phasebook serve`)");
    }
    return /** @type {Element} */ (holder.firstElementChild);
  }

  /** @param {Element[]} panes */
  #show(panes) {
    // A problem's fields are inside its pane, and are made anew.
    const focused = this.#panes.contains(document.activeElement) ? document.activeElement : null;
    this.#panes.replaceChildren(...panes);
    enableSteps(this.#panes);
    const controls = [...this.#panes.querySelectorAll("[name]")];
    const twin = controls.find((control) => control.getAttribute("name") === focused?.getAttribute("name"));
    if (twin instanceof HTMLElement) twin.focus();
    const verdict = this.#panes.querySelector(".verdict")?.textContent?.split("\n")[0];
    this.#status.textContent = verdict ?? (this.#panes.querySelector(".error") ? "There is an error." : "");
  }
}

/** @param {string} message */
function failurePane(message) {
  const pane = document.createElement("section");
  pane.className = "pane error";
  const body = pane.appendChild(document.createElement("div"));
  body.appendChild(document.createElement("pre")).textContent = `error: ${message}`;
  return pane;
}
