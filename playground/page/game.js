// The right pane: the running game, what covers it while there is none, and the tools' buttons.
import { keyOf, listenForKeys } from "../stage/keys.js";
import { openMenu } from "./dialogs.js";
import { byId, element, icon } from "./dom.js";
import { Runner } from "./runner.js";

/** @import { Files, Project } from "../project/project.js" */
/** @import { Moment, Notices, Status } from "../stage/protocol.js" */

/**
 * @typedef {Pick<Notices, "edited" | "savedGameData" | "captured" | "dragged"> & {
 *   failed(error: Status["error"]): void, startAgain(): void }} GameListener
 */

/** @type {Record<string, string>} By the command's name in scripts/tools. */
const ABOUT = {
  restart: "Restart",
  back: "Step back; hold to rewind",
  pause: "Pause, or play from here",
  forward: "Step forward; hold to wind on",
  loop: "Loop from here, or the last 3 seconds",
  sliders: "A slider for each tweak()",
  inspector: "Look into bodies and variables",
  console: "Run Lua in the game, or ask: why score",
  debugger: "Step through the code, backwards too",
};
const TRANSPORT = ["restart", "back", "pause", "forward", "loop"];
const PANELS = { sliders: "Sliders", inspector: "Inspector", console: "Console", debugger: "Step" };
const MORE = [
  { resume: "Play on with the recorded input", rerun: "Restart with the same input", slow: "Slow motion" },
  { timing: "Timing windows", profiler: "Profiler", stats: "Frame time" },
  { screenshot: "Save a screenshot", gif: "Save a GIF", recording: "Save a recording" },
  { help: "Every tool and key" },
];

export class GamePane {
  /** @type {Runner | null} */
  runner = null;
  /** @type {Status | null} */
  #status = null;
  /** @type {Map<string, HTMLButtonElement>} */
  #buttons = new Map();
  #listener;

  /** @param {GameListener} listener */
  constructor(listener) {
    this.#listener = listener;
    byId("transport").append(...TRANSPORT.map((name) => this.#makeButton(name)));
    byId("panels").append(...Object.entries(PANELS).map(([name, label]) => this.#makeButton(name, label)));
    byId("more-tools").onclick = () => this.#openMore();

    listenForKeys((name, isDown) => {
      if (document.querySelector("dialog[open]")) return;
      this.#press(name, isDown);
      // These take the keyboard.
      if (isDown && (name === "console" || name === "debugger") && !this.#isOn(name)) this.runner?.focus();
    });
  }

  /**
   * @param {string} name
   * @param {boolean} isDown
   */
  #press(name, isDown) {
    // The cover says why there is no game to take it.
    this.runner?.command(name, isDown).catch(() => {});
  }

  /** @param {string} name */
  #click(name) {
    this.#press(name, true);
    this.#press(name, false);
  }

  /** @param {string} name */
  #isOn(name) {
    return this.#status?.active.split(" ").includes(name) ?? false;
  }

  /**
   * A pointer holds the command, and then leaves the keyboard to the game.
   * @param {string} name
   * @param {string} [label]
   */
  #makeButton(name, label) {
    const title = `${ABOUT[name]} (${keyOf(name)})`;
    const button = element(
      "button",
      { id: `tool-${name}`, className: "quiet", title, ariaLabel: label ?? ABOUT[name] },
      icon(name),
      label && element("span", {}, label),
    );
    button.onpointerdown = (event) => {
      if (event.button !== 0) return;
      button.setPointerCapture(event.pointerId);
      this.#press(name, true);
    };
    button.onlostpointercapture = () => {
      this.#press(name, false);
      this.runner?.focus();
    };
    for (const type of ["mousedown", "contextmenu"]) button.addEventListener(type, (event) => event.preventDefault());
    button.addEventListener("click", (event) => event.detail === 0 && this.#click(name));
    this.#buttons.set(name, button);
    return button;
  }

  #openMore() {
    /** @param {() => unknown} action */
    const thenPlay = (action) => () => {
      action();
      this.runner?.focus();
    };
    const groups = MORE.map((group) =>
      Object.entries(group).map(([name, label]) => ({
        label,
        hint: keyOf(name),
        isChecked: this.#isOn(name),
        run: thenPlay(() => this.#click(name)),
      })),
    );
    const toggleFullScreen = () =>
      document.fullscreenElement ? document.exitFullscreen() : byId("game").requestFullscreen();
    openMenu(byId("more-tools"), [
      ...groups.flatMap((group) => [...group, null]),
      { label: "New run, with a new seed", run: this.#listener.startAgain },
      {
        label: "Hide the code",
        isChecked: document.body.classList.contains("game-only"),
        run: thenPlay(() => document.body.classList.toggle("game-only")),
      },
      ...(document.fullscreenEnabled
        ? [{ label: "Full screen", isChecked: !!document.fullscreenElement, run: thenPlay(toggleFullScreen) }]
        : []),
    ]);
  }

  /**
   * @param {string | null} message Null takes the cover away.
   * @param {{ label: string, run: () => unknown }} [action]
   */
  #cover(message, action) {
    byId("cover").hidden = message === null;
    const button = action && element("button", { onclick: () => action.run() }, action.label);
    byId("cover").replaceChildren(element("p", {}, message), button ?? "");
  }

  /** @param {string} message */
  #giveUp(message) {
    this.runner?.close();
    this.runner = null;
    this.#showStatus(null);
    this.#cover(message, { label: "Start a new run", run: this.#listener.startAgain });
  }

  /** @param {Status | null} status */
  #showStatus(status) {
    const before = this.#status;
    this.#status = status;
    const mode = !status ? "none" : status.isLanding ? "landing" : status.mode;
    Object.assign(byId("game").dataset, { mode, revision: status?.revision ?? "", tick: status?.tick ?? "" });

    const isStill = mode === "paused" || mode === "stopped";
    this.#buttons
      .get("pause")
      ?.querySelector("use")
      ?.setAttribute("href", isStill ? "#i-play" : "#i-pause");
    for (const [name, button] of this.#buttons) {
      if (name === "loop" || name in PANELS) button.ariaPressed = String(this.#isOn(name));
    }
    if (this.#isOn("console") || !status) this.#buttons.get("console")?.classList.remove("unread");
    if (JSON.stringify(status?.error ?? null) !== JSON.stringify(before?.error ?? null))
      this.#listener.failed(status?.error ?? null);
  }

  /**
   * Ends the last run, and starts one.
   * @param {Project} project
   * @param {Files} saves
   * @param {Moment} [moment]
   */
  async start(project, saves, moment) {
    this.runner?.close();
    this.#showStatus(null);
    this.#cover("Loading…");
    byId("stage").classList.remove("focused");

    const { edited, savedGameData, captured, dragged } = this.#listener;
    const runner = new Runner(byId("stage"), {
      edited,
      savedGameData,
      captured,
      dragged,
      status: (status) => {
        const wasLanding = this.#status?.isLanding;
        this.#showStatus(status);
        if (!status.isLanding) this.#cover(null);
        else if (!wasLanding)
          this.#cover("Playing up to the shared moment…", { label: "Stop here", run: () => this.#press("", false) });
      },
      printed: () => this.#buttons.get("console")?.classList.toggle("unread", !this.#isOn("console")),
      copied: (text) => navigator.clipboard?.writeText(text).catch(() => {}),
      focused: (hasFocus) => byId("stage").classList.toggle("focused", hasFocus),
      crashed: (reason) => this.#giveUp(`The engine has stopped: ${reason}. Your files are safe.`),
    });
    this.runner = runner;

    try {
      await runner.start(project, saves, moment);
      const isBusy = document.activeElement?.closest("input, dialog, .cm-editor, #manual");
      if (!isBusy) runner.focus();
    } catch (error) {
      if (this.runner === runner) this.#giveUp(/** @type {Error} */ (error).message);
    }
  }
}
