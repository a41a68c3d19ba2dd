// What the scripts of the web runtime find around them, once Emscripten has pasted them into one file.

declare const Module: {
  /** From page.html, where engine/export/web.c fills it in. */
  game: { edition: string; hasId: boolean; engineSize: number; soundLengths: Record<string, number> };
  canvas: HTMLCanvasElement;
  /** Whether Tab is left to the browser. */
  ignoresTab?: boolean;
  arguments: string[];
  printErr(line: string): void;
  onAbort(reason: unknown): void;
  instantiateWasm(imports: WebAssembly.Imports, receive: (instance: WebAssembly.Instance) => void): object;
  preRun(): void;
};

declare const FS: {
  readFile(path: string): Uint8Array;
  writeFile(path: string, bytes: Uint8Array, options?: { canOwn: boolean }): void;
  mkdirTree(path: string): void;
  rename(from: string, to: string): void;
  unlink(path: string): void;
};

declare const GLctx: WebGL2RenderingContext;
declare const HEAPU8: Uint8Array<ArrayBuffer>;
declare const HEAP16: Int16Array;
declare const HEAP32: Int32Array;
declare const HEAPF64: Float64Array;
declare const LibraryManager: { library: object };
declare function mergeInto(library: object, additions: object): void;
declare function UTF8ToString(address: number): string;
declare function addRunDependency(name: string): void;
declare function removeRunDependency(name: string): void;

// A library's `$Name` becomes the global `Name`.
declare const Canvas: typeof CanvasLibrary.$Canvas;
declare const Speaker: typeof SpeakerLibrary.$Speaker;

// A C function is called by its name after an underscore.
declare function _canvas_on_key(queue: number, name: number, down: boolean, modifiers: number, typed: number): void;
declare function _canvas_on_text(queue: number, codePoint: number): void;
declare function _canvas_on_pointer(queue: number, x: number, y: number): void;
declare function _canvas_on_finger(queue: number, finger: number, down: boolean, x: number, y: number): void;
declare function _canvas_on_touch_screen(queue: number): void;
declare function _canvas_on_wheel(queue: number, x: number, y: number): void;
declare function _canvas_on_blur(queue: number): void;
declare function _page_on_restart(notice: number): void;
declare function _page_on_gallery(notice: number): void;
declare function _page_on_save_recording(notice: number): void;
declare function _speaker_stop(channel: number): void;

// What browsers have and TypeScript's library lacks.
interface WheelEvent {
  readonly wheelDeltaX: number;
  readonly wheelDeltaY: number;
}
interface Navigator {
  readonly audioSession?: { type: string };
}
