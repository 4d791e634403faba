/** Importing this module defines the `<tessera-viewer>` element. */

export type Point = [x: number, y: number, z: number];

/**
 * A model's URL or content, whose bytes tell its format. The other files that it names are sought beside its URL, or in
 * a list of files, of which the model is the one with a model's extension. Their names may start with folders.
 */
export type Source = string | URL | Blob | readonly File[] | FileList;

export type DebugView =
    | "lit" | "albedo" | "normal" | "depth" | "cluster" | "triangle" | "instance" | "lod" | "material" | "overdraw"
    | "motion" | "weights" | "segments";

/** A sky and a sun. "own" is the scene's. */
export type Preset = "own" | "studio" | "noon" | "dusk" | "night" | "overcast";

export type Raster = "auto" | "compute" | "hardware";

export interface SceneInfo {
    name: string;
    adapter: string;
    /** The adapter runs on the CPU: the picture is right, but slow. */
    software: boolean;
    /** In the source, over all instances. */
    triangles: number;
    instances: number;
    /** Whether it changes with `time`. */
    moves: boolean;
}

/** Of one frame. Positions are in the file's own coordinates. */
export interface FrameStats {
    width: number;
    height: number;
    time: number;
    eye: Point;
    target: Point;
    triangles: number;
    clusters: number;
    hardwareClusters: number;
    /** The error in pixels that it was drawn with. */
    lodError: number;
    deviceBytes: number;
    /** Of a `.tess` file: all, those on the device, and those that are wanted but have not come. */
    pages: number;
    residentPages: number;
    missingPages: number;
    /** On the device, if the adapter has a timer. Passes are timed only while the statistics are shown. */
    milliseconds?: number;
    passes: { name: string; milliseconds: number }[];
}

export interface Pick {
    /** The instance's place in the scene, from 1. */
    id: number;
    position: Point;
}

export interface Progress {
    step: string;
    /** From 0 to 1, or null if it is not known. */
    fraction: number | null;
}

export class TesseraError extends Error {
    constructor(code: string, message: string);
    /** One of the C library's, such as "TESS_ERROR_MALFORMED". Without WebGPU it is "TESS_ERROR_NO_ADAPTER". */
    readonly code: string;
}

export interface TesseraEvents {
    "tessera-progress": CustomEvent<Progress>;
    "tessera-load": CustomEvent<SceneInfo>;
    "tessera-frame": CustomEvent<FrameStats>;
    "tessera-pick": CustomEvent<Pick | null>;
    /** Something is left out, and the rest is drawn. */
    "tessera-warning": CustomEvent<string>;
    /** Nothing more is drawn until the next load. */
    "tessera-error": CustomEvent<TesseraError>;
}

/** What a viewer adds to an HTMLElement. Its promises are rejected with a TesseraError. */
export interface Viewer {
    // These follow the attributes src, show, preset, raster, lod-error and paused.
    src: string;
    show: DebugView;
    preset: Preset;
    raster: Raster;
    /** The largest geometric error on screen, in pixels. */
    lodError: number;
    paused: boolean;

    /** Null until something has loaded. */
    readonly info: SceneInfo | null;
    readonly stats: FrameStats | null;

    /** Replaces what is shown. The element must be in a document. A later load cancels this one. */
    load(source: Source): Promise<SceneInfo>;

    // The rest wait for the load that is under way.

    /** Resolves when the picture can get no better, which takes `paused` if the scene moves. */
    settled(): Promise<FrameStats>;
    seek(seconds: number): Promise<void>;
    lookAt(eye: Point, target: Point): Promise<void>;
    frameAll(): Promise<void>;
    /** What is at a place in the element, in CSS pixels from its top left corner. */
    pick(x: number, y: number): Promise<Pick | null>;
    /** A PNG of the next frame. */
    screenshot(): Promise<Blob>;
}

export type TesseraViewer = HTMLElement & Viewer;
export const TesseraViewer: { new (): TesseraViewer; prototype: TesseraViewer };

declare global {
    interface HTMLElementTagNameMap {
        "tessera-viewer": TesseraViewer;
    }
    /** The events bubble. */
    interface GlobalEventHandlersEventMap extends TesseraEvents {}
}
