// The browser's half of window_web.c.

/** @typedef {{ id: number, x: number, y: number }} Finger */
/**
 * @typedef {object} CanvasInput
 * @property {number} queue
 * @property {number} keyName Room for the name of a key.
 * @property {AbortController} listening
 * @property {number} buttons Those of the mouse that are down.
 * @property {Set<string>} keys Those that are down, by name.
 * @property {Map<number, Finger>} fingers Those that are down, by pointerId.
 * @property {number} lastFinger
 * @property {number} contexts How many WebGL contexts the canvas has had.
 */

// Emscripten copies this into the runtime as text, and its older versions copy neither a Map nor
// the short form of a method.
var CanvasLibrary = {
  $Canvas: {
    state: /** @type {CanvasInput} */ (/** @type {unknown} */ (null)),

    /**
     * The engine's name for a KeyboardEvent.code, which is a position on the keyboard.
     * @param {string} code
     */
    keyName: function (code) {
      /** @type {Record<string, string>} */
      const irregular = {
        Backquote: "grave", Quote: "apostrophe", ContextMenu: "menu",
        NumpadDecimal: "num_period", NumpadSubtract: "num_minus", NumpadAdd: "num_plus",
      };
      return irregular[code] || code
        .replace(/^(Key|Digit|Arrow)/, "")
        .replace(/^Numpad/, "num_")
        .replace(/^(.+)(Left|Right)$/, "$2$1")
        .replace("Control", "Ctrl")
        .replace(/Meta$|OS$/, "Super")
        .replace(/([a-z])([A-Z])/g, "$1_$2")
        .toLowerCase();
    },

    /**
     * @param {string} name
     * @param {boolean} down
     * @param {KeyboardEvent | PointerEvent} event
     */
    sendKey: function (name, down, event) {
      const KEY_NAME_SIZE = 32; // as in window_web.c
      const queue = Canvas.state.queue;
      const keyName = Canvas.state.keyName;
      HEAPU8.fill(0, keyName, keyName + KEY_NAME_SIZE);
      HEAPU8.set(new TextEncoder().encode(name).subarray(0, KEY_NAME_SIZE - 1), keyName);

      const modifiers = +event.shiftKey | (+event.ctrlKey << 1) | (+event.altKey << 2) | (+event.metaKey << 3);
      const typed = "key" in event && event.key.length === 1 ? event.key.toLowerCase().charCodeAt(0) : 0;
      _canvas_on_key(queue, keyName, down, modifiers, typed);
    },

    /** @param {KeyboardEvent} event */
    onKeyDown: function (event) {
      // A button that has the focus keeps the keys that work it. Any other goes back to the game.
      if (event.target instanceof HTMLButtonElement) {
        if (/^(Tab|Space|(Numpad)?Enter|Shift.*)$/.test(event.code)) return;
        Module.canvas.focus({ preventScroll: true });
      }

      const name = Canvas.keyName(event.code);
      const isShortcut = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
      Canvas.state.keys.add(name);
      Canvas.sendKey(name, true, event);
      if (!isShortcut && Array.from(event.key).length === 1) {
        _canvas_on_text(Canvas.state.queue, Number(event.key.codePointAt(0)));
      }

      // Arrows and space would scroll a page that embeds the game. The browser keeps its shortcuts,
      // and a way for the keyboard to leave.
      const leaves = name === "tab" && (event.shiftKey || Module.ignoresTab);
      if (!isShortcut && !leaves && !/^F\d+$/.test(event.code)) event.preventDefault();
    },

    /** @param {KeyboardEvent} event */
    onKeyUp: function (event) {
      const keys = Canvas.state.keys;
      const released = [Canvas.keyName(event.code)];
      // macOS does not say that a key was let go while Cmd was held.
      if (event.key === "Meta") released.push(...Array.from(keys).filter((name) => !/_(shift|ctrl|alt)$/.test(name)));
      for (const name of released) {
        keys.delete(name);
        Canvas.sendKey(name, false, event);
      }

      // Firefox and Windows open a menu when Alt is let go.
      if (event.key === "Alt") event.preventDefault();
    },

    /**
     * @param {Finger} finger
     * @param {number} pointerId
     */
    liftFinger: function (finger, pointerId) {
      Canvas.state.fingers.delete(pointerId);
      _canvas_on_finger(Canvas.state.queue, finger.id, false, finger.x, finger.y);
    },

    /**
     * A browser's pointerId may be any number, so each finger gets the next from 1 to 65535.
     * @param {PointerEvent} event
     * @param {DOMRect} box The canvas.
     */
    onFinger: function (event, box) {
      const state = Canvas.state;
      if (event.type === "pointerdown" && !state.fingers.has(event.pointerId)) {
        state.lastFinger = (state.lastFinger % 65535) + 1;
        state.fingers.set(event.pointerId, { id: state.lastFinger, x: 0, y: 0 });
      }
      const finger = state.fingers.get(event.pointerId);
      if (!finger) return;

      // A cancelled touch comes with no position.
      if (event.type !== "pointercancel") {
        finger.x = event.clientX - box.left;
        finger.y = event.clientY - box.top;
      }
      if (event.type === "pointerup" || event.type === "pointercancel") Canvas.liftFinger(finger, event.pointerId);
      else _canvas_on_finger(state.queue, finger.id, true, finger.x, finger.y);
    },

    /**
     * A second mouse button comes as a move, so each event is compared with the buttons held.
     * @param {PointerEvent} event
     */
    onPointer: function (event) {
      const state = Canvas.state;
      const box = Module.canvas.getBoundingClientRect();
      if (event.type === "pointerdown") {
        Module.canvas.focus({ preventScroll: true });
        Module.canvas.setPointerCapture(event.pointerId);
      }
      if (event.pointerType === "touch") return Canvas.onFinger(event, box);
      if (!event.isPrimary) return;

      if (event.type !== "pointercancel") {
        _canvas_on_pointer(state.queue, event.clientX - box.left, event.clientY - box.top);
      }

      // A press that began somewhere else, and slid on to the canvas, is not the game's.
      const buttons = event.type === "pointerdown" || state.buttons ? event.buttons : 0;
      for (let i = 0; i < 3; i++) {
        const bit = 1 << i;
        if ((buttons ^ state.buttons) & bit) Canvas.sendKey(`mouse${i + 1}`, !!(buttons & bit), event);
      }
      state.buttons = buttons;
    },

    /**
     * `deltaY` is as far as the system scrolls for a notch, which differs everywhere. The older
     * `wheelDeltaY` is 120 a notch, though some versions of Chromium divide it by the pixel ratio.
     * @param {WheelEvent} event
     */
    onWheel: function (event) {
      const notches = (/** @type {number} */ delta) => {
        const undivided = (delta * devicePixelRatio) / 120;
        const isDivided = delta % 120 !== 0 && Math.abs(undivided - Math.round(undivided)) < devicePixelRatio / 120;
        return isDivided ? Math.round(undivided) : delta / 120;
      };
      _canvas_on_wheel(Canvas.state.queue, notches(event.wheelDeltaX), notches(event.wheelDeltaY));
      event.preventDefault();
    },

    onBlur: function () {
      Canvas.state.buttons = 0;
      Canvas.state.keys.clear();
      Canvas.state.fingers.forEach(Canvas.liftFinger);
      _canvas_on_blur(Canvas.state.queue);
    },
  },

  canvas_listen__deps: ["$Canvas"],
  /**
   * @param {number} queue
   * @param {number} keyName
   */
  canvas_listen: function (queue, keyName) {
    if (Canvas.state) Canvas.state.listening.abort();
    if (!queue) return;
    const listening = new AbortController();
    Canvas.state = {
      queue, keyName, listening, buttons: 0, keys: new Set(), fingers: new Map(), lastFinger: 0, contexts: 1,
    };

    /** @type {(target: EventTarget, types: string, listener: (event: any) => void) => void} */
    const on = (target, types, listener) => {
      for (const type of types.split(" ")) {
        target.addEventListener(type, listener, { signal: listening.signal, passive: false });
      }
    };
    on(window, "keydown", Canvas.onKeyDown);
    on(window, "keyup", Canvas.onKeyUp);
    on(window, "blur", Canvas.onBlur);
    on(Module.canvas, "pointerdown pointermove pointerup pointercancel", Canvas.onPointer);
    on(Module.canvas, "wheel", Canvas.onWheel);
    // A lost context comes back only if that event is cancelled.
    on(Module.canvas, "contextmenu webglcontextlost", (event) => event.preventDefault());
    on(Module.canvas, "webglcontextrestored", () => Canvas.state.contexts++);
    // A button that is pressed takes no focus, so the game goes on hearing the keys.
    on(window, "mousedown", (event) => {
      if (!event.target.closest("button")) return;
      event.preventDefault();
      Module.canvas.focus({ preventScroll: true });
    });

    if (matchMedia("(pointer: coarse)").matches) _canvas_on_touch_screen(queue);
    // Somebody may be typing in the page that embeds this one.
    if (window.top === window || document.hasFocus()) Module.canvas.focus({ preventScroll: true });
  },

  canvas_context_number: function () {
    return GLctx.isContextLost() ? 0 : Canvas.state.contexts;
  },

  /**
   * @param {number} width
   * @param {number} height
   * @param {number} pixelWidth
   * @param {number} pixelHeight
   */
  canvas_fit: function (width, height, pixelWidth, pixelHeight) {
    const canvas = Module.canvas;
    const across = Math.round(canvas.clientWidth * devicePixelRatio);
    const down = Math.round(canvas.clientHeight * devicePixelRatio);
    // Setting either clears the canvas, even to the value that it has.
    if (canvas.width !== across) canvas.width = across;
    if (canvas.height !== down) canvas.height = down;

    HEAP32[width >> 2] = canvas.clientWidth;
    HEAP32[height >> 2] = canvas.clientHeight;
    // A browser may give fewer pixels than were asked for, and stretch them.
    HEAP32[pixelWidth >> 2] = Math.min(across, GLctx.drawingBufferWidth || across);
    HEAP32[pixelHeight >> 2] = Math.min(down, GLctx.drawingBufferHeight || down);
  },

  /** @param {number} name */
  canvas_set_cursor: function (name) {
    Module.canvas.style.cursor = UTF8ToString(name);
  },

  /**
   * A browser grants it only soon after a click or a key, and a refusal is no error of the game's.
   * @param {number} fullscreen
   */
  canvas_set_fullscreen: function (fullscreen) {
    if (!document.fullscreenEnabled || !!fullscreen === !!document.fullscreenElement) return;
    (fullscreen ? document.documentElement.requestFullscreen() : document.exitFullscreen()).catch(console.warn);
  },

  /**
   * @param {number} index
   * @param {number} buttons
   * @param {number} axes
   */
  canvas_read_pad: function (index, buttons, axes) {
    let pad;
    try {
      pad = navigator.getGamepads()[index];
    } catch (forbidden) {
      return false; // by the page that embeds this one
    }
    if (!pad || !pad.connected) return false;

    // Other layouts agree only in starting with the left stick and the face buttons.
    const isStandard = pad.mapping === "standard";
    pad.buttons.slice(0, isStandard ? 17 : 4).forEach((button, i) => (HEAPF64[(buttons >> 3) + i] = button.value));
    pad.axes.slice(0, isStandard ? 4 : 2).forEach((value, i) => (HEAPF64[(axes >> 3) + i] = value));
    return true;
  },
};
mergeInto(LibraryManager.library, CanvasLibrary);
