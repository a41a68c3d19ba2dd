// What the page and the stage say to each other, over a MessagePort. The stage is the sandboxed
// frame in which the engine runs.
import type { Bytes, Changes, Files, Project } from "../project/project.js";

/** A tick of a run. The sounds' lengths are by the hash of their files, old versions included. */
export interface Moment {
  recording: Bytes;
  tick: number;
  soundLengths: Record<string, number>;
}

export interface Status {
  mode: "live" | "resuming" | "looping" | "playing" | "paused" | "stopped";
  tick: number;
  /** Of the files: the last that loaded. */
  revision: number;
  /** It is on the way to a shared moment. */
  isLanding: boolean;
  /** The commands that are switched on, each followed by a space. */
  active: string;
  error: { file: string; line: number; message: string } | null;
}

export interface Start {
  wasm: ArrayBuffer;
  project: Project;
  saves: Files;
  /** In seconds, by path. */
  sounds: Map<string, number>;
  moment?: Moment;
}

/** The page's requests. Each is sent as { id, name, args }, and answered by { id, result } or { id, problem }. */
export interface Requests {
  start(start: Start): void;
  update(changes: Changes, sounds: Map<string, number>): void;
  command(name: string, isDown: boolean): void;
  capture(): { moment: Moment; hash: string };
  exportGame(runtime: Files): { site: Files; warnings: string };
  focus(): void;
}

/** The stage's news, sent as { name, args }. */
export interface Notices {
  status(status: Status): void;
  /** A slider or a dragged thing has changed a file. */
  edited(path: string, bytes: Bytes): void;
  savedGameData(path: string, bytes: Bytes | null): void;
  /** A screenshot, a GIF or a recording. */
  captured(name: string, bytes: Bytes): void;
  printed(): void;
  copied(text: string): void;
  focused(hasFocus: boolean): void;
  /** Files are being dragged over it. */
  dragged(): void;
  crashed(reason: string): void;
}
