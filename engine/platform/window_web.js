// The browser's half of window_web.c.
mergeInto(LibraryManager.library, {
  $Canvas: {
    queue: 0,
    listening: null,
    buttons: 0, // of the mouse
    /** @type {Map<number, { id: number, x: number, y: number }>} Those that are down, by pointerId. */
    fingers: null,
    lastFinger: 0,

    // The engine's name for a KeyboardEvent.code, which is a position on the keyboard.
    keyName: function (code) {
      var irregular = {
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

    sendKey: function (name, down, event) {
      var modifiers = event.shiftKey | (event.ctrlKey << 1) | (event.altKey << 2) | (event.metaKey << 3);
      var stack = stackSave();
      _canvas_on_key(Canvas.queue, allocateUTF8OnStack(name), down, modifiers);
      stackRestore(stack);
    },

    onKey: function (event) {
      if (event.target instanceof HTMLButtonElement) return;
      var down = event.type === "keydown";
      var isShortcut = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
      Canvas.sendKey(Canvas.keyName(event.code), down, event);
      if (down && !isShortcut && Array.from(event.key).length === 1) {
        _canvas_on_text(Canvas.queue, event.key.codePointAt(0));
      }
      // Arrows and space would scroll a page that embeds the game. The browser keeps its shortcuts.
      if (!isShortcut && !/^F\d+$/.test(event.code)) event.preventDefault();
    },

    /** @param {number} pointerId */
    liftFinger: function (pointerId) {
      var finger = Canvas.fingers.get(pointerId);
      Canvas.fingers.delete(pointerId);
      _canvas_on_finger(Canvas.queue, finger.id, false, finger.x, finger.y);
    },

    /**
     * A browser's pointerId may be any number, so each finger gets the next from 1 to 65535.
     * @param {PointerEvent} event
     * @param {DOMRect} box The canvas.
     */
    onFinger: function (event, box) {
      if (event.type === "pointerdown" && !Canvas.fingers.has(event.pointerId)) {
        Canvas.lastFinger = (Canvas.lastFinger % 65535) + 1;
        Canvas.fingers.set(event.pointerId, { id: Canvas.lastFinger, x: 0, y: 0 });
      }
      var finger = Canvas.fingers.get(event.pointerId);
      if (!finger) return;

      // A cancelled touch comes with no position.
      if (event.type !== "pointercancel") {
        finger.x = event.clientX - box.left;
        finger.y = event.clientY - box.top;
      }
      if (event.type === "pointerup" || event.type === "pointercancel") Canvas.liftFinger(event.pointerId);
      else _canvas_on_finger(Canvas.queue, finger.id, true, finger.x, finger.y);
    },

    /**
     * A second mouse button comes as a move, so each event is compared with the buttons held.
     * @param {PointerEvent} event
     */
    onPointer: function (event) {
      var canvas = Module.canvas;
      var box = canvas.getBoundingClientRect();
      if (event.type === "pointerdown") {
        canvas.focus({ preventScroll: true });
        canvas.setPointerCapture(event.pointerId);
      }
      if (event.pointerType === "touch") {
        Canvas.onFinger(event, box);
        return;
      }
      if (!event.isPrimary) return;
      if (event.type !== "pointercancel") {
        _canvas_on_pointer(Canvas.queue, event.clientX - box.left, event.clientY - box.top);
      }
      for (var i = 0; i < 3; i++) {
        var bit = 1 << i;
        if ((event.buttons ^ Canvas.buttons) & bit) Canvas.sendKey("mouse" + (i + 1), !!(event.buttons & bit), event);
      }
      Canvas.buttons = event.buttons;
    },

    onWheel: function (event) {
      var notch = [100, 3, 1][event.deltaMode]; // in pixels, lines or pages
      _canvas_on_wheel(Canvas.queue, -event.deltaX / notch, -event.deltaY / notch);
      event.preventDefault();
    },

    onBlur: function () {
      Canvas.buttons = 0;
      Array.from(Canvas.fingers.keys()).forEach(Canvas.liftFinger);
      _canvas_on_blur(Canvas.queue);
    },
  },

  canvas_listen__deps: ["$Canvas"],
  canvas_listen: function (queue) {
    if (Canvas.listening) Canvas.listening.abort();
    Canvas.queue = queue;
    if (!queue) return;
    Canvas.listening = new AbortController();
    Canvas.fingers = new Map();
    if (matchMedia("(pointer: coarse)").matches) _canvas_on_touch_screen(queue);
    function on(target, types, listener) {
      types.split(" ").forEach(function (type) {
        target.addEventListener(type, listener, { signal: Canvas.listening.signal, passive: false });
      });
    }
    on(window, "keydown keyup", Canvas.onKey);
    on(window, "blur", Canvas.onBlur);
    on(Module.canvas, "pointerdown pointermove pointerup pointercancel", Canvas.onPointer);
    on(Module.canvas, "wheel", Canvas.onWheel);
    on(Module.canvas, "contextmenu", function (event) { event.preventDefault(); });
    Module.canvas.focus({ preventScroll: true });
  },

  canvas_fit: function (width, height, pixelWidth, pixelHeight) {
    var canvas = Module.canvas;
    var across = Math.round(canvas.clientWidth * devicePixelRatio);
    var down = Math.round(canvas.clientHeight * devicePixelRatio);
    // Setting either clears the canvas, even to the value that it has.
    if (canvas.width !== across) canvas.width = across;
    if (canvas.height !== down) canvas.height = down;
    HEAP32[width >> 2] = canvas.clientWidth;
    HEAP32[height >> 2] = canvas.clientHeight;
    // A browser may give fewer pixels than were asked for, and stretch them.
    HEAP32[pixelWidth >> 2] = Math.min(across, GLctx.drawingBufferWidth);
    HEAP32[pixelHeight >> 2] = Math.min(down, GLctx.drawingBufferHeight);
  },

  canvas_set_cursor: function (name) {
    Module.canvas.style.cursor = UTF8ToString(name);
  },

  // A browser grants it only soon after a click or a key, and a refusal is no error of the game's.
  canvas_set_fullscreen: function (fullscreen) {
    if (!document.fullscreenEnabled || !!fullscreen === !!document.fullscreenElement) return;
    (fullscreen ? document.documentElement.requestFullscreen() : document.exitFullscreen()).catch(err);
  },

  canvas_read_pad: function (index, buttons, axes) {
    var pad;
    try {
      pad = navigator.getGamepads()[index];
    } catch (forbidden) {
      return false; // by the page that embeds this one
    }
    if (!pad || !pad.connected) return false;
    pad.buttons.slice(0, 17).forEach(function (button, i) { HEAPF64[(buttons >> 3) + i] = button.value; });
    pad.axes.slice(0, 4).forEach(function (value, i) { HEAPF64[(axes >> 3) + i] = value; });
    return true;
  },
});
