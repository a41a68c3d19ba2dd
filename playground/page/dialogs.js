// Dialogs, menus and passing messages.
import { Refusal } from "../project/project.js";
import { byId, element, icon } from "./dom.js";

const TOAST_SECONDS = 5;

/**
 * It is removed when it closes.
 * @param {string} title
 * @param {string} className
 * @param {...Node} contents
 */
export function openDialog(title, className, ...contents) {
  const close = element(
    "button",
    { className: "quiet", ariaLabel: "Close", onclick: () => dialog.close() },
    icon("close"),
  );
  const inside = element("div", {}, element("header", {}, element("h2", {}, title), close), ...contents);
  const dialog = element("dialog", { className, ariaLabel: title }, inside);
  dialog.addEventListener("close", () => dialog.remove());
  dialog.addEventListener("pointerdown", (event) => event.target === dialog && dialog.close());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * @param {string} title
 * @param {string} message
 */
export function tell(title, message) {
  const okay = element("button", { className: "primary", autofocus: true, onclick: () => dialog.close() }, "OK");
  const dialog = openDialog(title, "message", element("p", {}, message), element("footer", {}, okay));
}

/**
 * Runs what the user asked for, and says why if it cannot be done.
 * @param {string} title For the message.
 * @param {() => unknown} action
 */
export async function attempt(title, action) {
  try {
    await action();
  } catch (error) {
    if (!(error instanceof Refusal)) console.error(error);
    tell(title, error instanceof Error ? error.message : String(error));
  }
}

/**
 * @param {string} title
 * @param {Node} body
 * @param {string} verb
 * @param {string} className Of the button.
 * @param {() => boolean} [isAcceptable]
 * @returns {Promise<boolean>}
 */
function ask(title, body, verb, className, isAcceptable = () => true) {
  const cancel = element("button", { type: "button", onclick: () => dialog.close() }, "Cancel");
  const form = element("form", {}, body, element("footer", {}, cancel, element("button", { className }, verb)));
  const dialog = openDialog(title, "question", form);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (isAcceptable()) dialog.close("yes");
  });
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes")));
}

/**
 * Asks before something is lost.
 * @param {string} title
 * @param {string} message
 * @param {string} verb
 */
export const confirm = (title, message, verb) => ask(title, element("p", {}, message), verb, "danger");

/**
 * Asks for a line of text until `use` takes it without a Refusal.
 * @param {string} title
 * @param {string} value
 * @param {string} verb
 * @param {(text: string) => void} use
 */
export function askText(title, value, verb, use) {
  const input = element("input", { value, ariaLabel: title, autofocus: true, required: true, spellcheck: false });
  const problem = element("p", { className: "problem", role: "alert" });
  const answer = ask(title, element("div", {}, input, problem), verb, "primary", () => {
    try {
      use(input.value.trim());
      return true;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      problem.textContent = error.message;
      return false;
    }
  });
  input.setSelectionRange(0, value.includes(".") ? value.lastIndexOf(".") : value.length);
  return answer;
}

/** @typedef {{ label: string, hint?: string, isChecked?: boolean, run: () => unknown }} MenuItem */

/**
 * @param {HTMLElement} button That opens it.
 * @param {(MenuItem | null)[]} items Null is a line.
 */
export function openMenu(button, items) {
  const rows = items.map((item) => {
    if (!item) return element("hr");
    const row = element("button", {}, element("span", {}, item.label), element("small", {}, item.hint));
    if (item.isChecked !== undefined) row.ariaPressed = String(item.isChecked);
    row.onclick = () => {
      menu.close();
      item.run();
    };
    return row;
  });
  const menu = element(
    "dialog",
    { className: "menu", ariaLabel: button.ariaLabel ?? button.textContent },
    element("div", {}, ...rows),
  );
  menu.addEventListener("close", () => menu.remove());
  menu.addEventListener("click", (event) => event.target === menu && menu.close());
  menu.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const buttons = Array.from(menu.querySelectorAll("button"));
    if (step) buttons.at((buttons.findIndex((row) => row === document.activeElement) + step) % buttons.length)?.focus();
  });
  document.body.append(menu);
  menu.showModal();
  placeMenu(menu, button.getBoundingClientRect());
}

/**
 * Below the button or above it, wherever there is more room.
 * @param {HTMLElement} menu
 * @param {DOMRect} button
 */
function placeMenu(menu, button) {
  const GAP = 6;
  const isBelow = innerHeight - button.bottom > button.top;
  menu.style.maxHeight = `${(isBelow ? innerHeight - button.bottom : button.top) - 2 * GAP}px`;
  menu.style.top = `${isBelow ? button.bottom + GAP : button.top - GAP - menu.offsetHeight}px`;
  const left = button.left + menu.offsetWidth < innerWidth - GAP ? button.left : button.right - menu.offsetWidth;
  menu.style.left = `${Math.max(GAP, left)}px`;
}

/** @param {string} message */
export function toast(message) {
  const shown = element("p", {}, message);
  byId("toasts").replaceChildren(shown);
  setTimeout(() => shown.remove(), TOAST_SECONDS * 1000);
}

/**
 * A strip under the header, which stays until it is dismissed or replaced by the next of its id.
 * @param {string} id
 * @param {string | null} message Null takes it away.
 * @param {...{ label: string, run: () => unknown }} actions With none, it can be dismissed.
 */
export function banner(id, message, ...actions) {
  const old = document.getElementById(id);
  if (old && old.firstChild?.textContent === message) return;
  old?.remove();
  if (!message) return;

  if (actions.length === 0) actions.push({ label: "Dismiss", run: () => banner(id, null) });
  const buttons = actions.map(({ label, run }) => element("button", { onclick: () => run() }, label));
  byId("banners").append(element("div", { id, role: "alert" }, element("p", {}, message), ...buttons));
}
