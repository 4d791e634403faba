// What passes between the element and its worker.
import type { FrameStats, Pick, Point, Progress, SceneInfo } from "./api.js";

export interface Looks {
    show: number;
    raster: number;
    preset: number;
    lodError: number;
    paused: boolean;
    frozen: boolean;
    timesPasses: boolean;
}

/** As tess_gestures. The first four add up until a frame takes them, and the last two hold until they change. */
export interface Gestures {
    orbit?: number[];
    pan?: number[];
    look?: number[];
    zoom?: number;
    fly?: number[];
    fast?: boolean;
}

export interface Opening {
    canvas: OffscreenCanvas;
    name: string;
    source: string | Blob | { module: string; input: string; count: number };
    /** The files among which to seek those that a blob names. */
    companions: readonly File[];
}

/** The worker's functions. Each call gets a reply. */
export interface Calls {
    open(opening: Opening): Promise<SceneInfo>;
    resize(width: number, height: number): void;
    setLooks(looks: Looks): void;
    setVisible(isVisible: boolean): void;
    steer(gestures: Gestures): void;
    seek(seconds: number): void;
    lookAt(eye: Point, target: Point): void;
    frameAll(): void;
    goHome(): void;
    /** At fractions of the picture's width and height. */
    pick(x: number, y: number, use: "ask" | "select" | "focus"): Promise<Pick | null>;
    screenshot(): Promise<Blob>;
    settled(): Promise<FrameStats>;
}

export type Notice =
    | { type: "reply"; id: number; value: unknown }
    | { type: "progress"; detail: Progress }
    | { type: "frame"; detail: FrameStats }
    | { type: "warning"; detail: string }
    | { type: "error"; code: string; message: string };
