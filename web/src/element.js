// <tessera-viewer>. api.d.ts describes it.
import { chooseModel, filesOf } from "./dropped.js";
import { asTesseraError, TesseraError } from "./error.js";
import { followKeys, followPointer } from "./gestures.js";
import { Panels } from "./panels.js";
import { Session } from "./session.js";

/** @import { DebugView, FrameStats, Point, Preset, Raster, SceneInfo, Source } from "./api.js" */
/** @import { TesseraEvents, Viewer } from "./api.js" */
/** @import { Gestures, Notice, Opening } from "./protocol.js" */

/** As tess_show. @type {DebugView[]} */
const VIEWS = [
    "lit", "albedo", "normal", "depth", "cluster", "triangle", "instance", "lod", "material", "overdraw", "motion",
    "weights", "segments",
];
/** The scene's own, and then as tess_environment_kind. @type {Preset[]} */
const PRESETS = ["own", "studio", "noon", "dusk", "night", "overcast"];
/** As tess_raster. @type {Raster[]} */
const RASTERS = ["auto", "compute", "hardware"];

// As TESS_MAX_VIEW_SIZE.
const LONGEST_SIDE = 8192;
const FINEST_ERROR = 1 / 8;
const COARSEST_ERROR = 256;

const NO_WEBGPU =
    "Tessera draws with WebGPU and nothing else. Use a current browser with hardware acceleration turned on, " +
    "and open the page over HTTPS or from localhost.";

/** @template T @param {T[]} list @param {T} item @param {number} step */
function after(list, item, step) {
    return list[(list.indexOf(item) + step + list.length) % list.length];
}

/** @param {boolean} condition @param {string} message */
function demand(condition, message) {
    if (!condition) {
        throw new TesseraError("TESS_ERROR_INVALID_ARGUMENT", message);
    }
}

/** @param {string} address */
function decodePath(address) {
    const path = address.split(/[?#]/)[0];
    try {
        return decodeURIComponent(path);
    } catch {
        return path;
    }
}

/** @param {string | URL | Blob} source */
function nameOf(source) {
    const isNameless = source instanceof Blob || /^(data|blob):/.test(String(source));
    const path = source instanceof File ? source.name : isNameless ? "" : decodePath(String(source));
    return path.split("/").at(-1) || "the model";
}

/** @implements {Viewer} */
export class TesseraViewer extends HTMLElement {
    static observedAttributes = ["src", "show", "preset", "raster", "lod-error", "paused"];

    #panels = new Panels(this.attachShadow({ mode: "open" }));
    /** @type {Session | null} */
    #session = null;
    /** @type {Promise<SceneInfo> | null} */
    #loading = null;
    /** @type {SceneInfo | null} */
    #info = null;
    /** @type {FrameStats | null} */
    #stats = null;
    #name = "";
    #isConnected = false;
    #isVisible = true;
    #isFrozen = false;

    constructor() {
        super();
        const steer = (/** @type {Gestures} */ gestures) => void (this.#info && this.#session?.tell("steer", gestures));
        followPointer(this.#panels.surface, steer, (x, y, use) => this.#click(x, y, use));
        followKeys(this, steer, (event) => this.#press(event));
        this.#acceptDrops();
        new ResizeObserver(() => this.#sendSize()).observe(this);
        new IntersectionObserver((entries) => {
            this.#isVisible = entries[entries.length - 1].isIntersecting;
            this.#session?.tell("setVisible", this.#isVisible);
        }).observe(this);
    }

    connectedCallback() {
        this.#isConnected = true;
        if (!this.hasAttribute("tabindex")) {
            this.tabIndex = 0;
        }
        this.#followSrc();
    }

    disconnectedCallback() {
        this.#isConnected = false;
        this.#unload();
    }

    /** @param {string} name */
    attributeChangedCallback(name) {
        if (name !== "src") {
            this.#sendLooks();
        } else if (this.#isConnected) {
            this.#followSrc();
        }
    }

    get src() {
        return this.getAttribute("src") ?? "";
    }
    set src(value) {
        this.setAttribute("src", value);
    }

    get show() {
        return VIEWS.find((view) => view === this.getAttribute("show")) ?? "lit";
    }
    set show(value) {
        demand(VIEWS.includes(value), `show must be one of ${VIEWS.join(", ")}`);
        this.setAttribute("show", value);
    }

    get preset() {
        return PRESETS.find((preset) => preset === this.getAttribute("preset")) ?? "own";
    }
    set preset(value) {
        demand(PRESETS.includes(value), `preset must be one of ${PRESETS.join(", ")}`);
        this.setAttribute("preset", value);
    }

    get raster() {
        return RASTERS.find((raster) => raster === this.getAttribute("raster")) ?? "auto";
    }
    set raster(value) {
        demand(RASTERS.includes(value), `raster must be one of ${RASTERS.join(", ")}`);
        this.setAttribute("raster", value);
    }

    get lodError() {
        const value = parseFloat(this.getAttribute("lod-error") ?? "");
        return value >= 0 && Number.isFinite(value) ? value : 1;
    }
    set lodError(value) {
        demand(value >= 0 && Number.isFinite(value), "lodError must be a number of pixels, from zero on");
        this.setAttribute("lod-error", String(value));
    }

    get paused() {
        return this.hasAttribute("paused");
    }
    set paused(value) {
        this.toggleAttribute("paused", value);
    }

    get info() {
        return this.#info;
    }

    get stats() {
        return this.#stats;
    }

    /** @param {Source} source */
    load(source) {
        this.#unload();
        this.#loading = this.#open(source);
        return this.#loading;
    }

    async settled() {
        return (await this.#ready()).call("settled", []);
    }

    /** @param {number} seconds */
    async seek(seconds) {
        demand(seconds >= 0 && Number.isFinite(seconds), "seek needs a finite time from zero on");
        await (await this.#ready()).call("seek", [seconds]);
    }

    /** @param {Point} eye @param {Point} target */
    async lookAt(eye, target) {
        for (const point of [eye, target]) {
            demand(point.length === 3 && point.every(Number.isFinite), "a point is three finite numbers");
        }
        demand(eye.some((value, axis) => value !== target[axis]), "the eye must not stand on its target");
        await (await this.#ready()).call("lookAt", [eye, target]);
    }

    async frameAll() {
        await (await this.#ready()).call("frameAll", []);
    }

    /** @param {number} x @param {number} y */
    pick(x, y) {
        return this.#pick(x, y, "ask");
    }

    async screenshot() {
        return (await this.#ready()).call("screenshot", []);
    }

    async #ready() {
        const session = this.#session;
        await this.#loading;
        if (!session) {
            throw new TesseraError("TESS_ERROR_NOT_READY", "nothing is loaded; set src, or call load");
        }
        return session;
    }

    /** @template {keyof TesseraEvents} Type @param {Type} type @param {TesseraEvents[Type]["detail"]} detail */
    #emit(type, detail) {
        this.dispatchEvent(new CustomEvent(type, { detail, bubbles: true }));
    }

    /** Failures of what nobody awaits show in the element, and as its event. @param {Promise<unknown>} promise */
    #letGo(promise) {
        promise.catch(() => {});
    }

    #followSrc() {
        if (this.src === "") {
            this.#unload();
        } else {
            this.#letGo(this.load(this.src));
        }
    }

    #unload() {
        this.#session?.end(new TesseraError("TESS_ERROR_CANCELLED", `${this.#name} is no longer shown`));
        this.#session = this.#loading = this.#info = this.#stats = null;
        this.#isFrozen = false;
        this.#panels.clear();
    }

    /** @param {string | URL | Blob} source @returns {Opening["source"]} */
    #resolve(source) {
        if (source instanceof Blob) {
            return source;
        }
        demand(URL.canParse(source, document.baseURI), `${this.#name}: that is no URL`);
        const url = new URL(source, document.baseURI);
        const demos = this.getAttribute("demos");
        if (url.protocol !== "demo:") {
            return url.href;
        }
        demand(demos !== null, `${this.#name}: the demos are part of Tessera's site, not of this package`);
        const count = Math.max(Math.trunc(Number(url.searchParams.get("count"))) || 0, 0);
        return { module: new URL(String(demos), document.baseURI).href, input: `demo:${url.pathname}`, count };
    }

    /** @param {Source} given */
    async #open(given) {
        const isOne = typeof given !== "object" || given instanceof URL || given instanceof Blob;
        const companions = isOne ? [] : Array.from(given);
        const source = isOne ? given : chooseModel(companions);
        this.#name = nameOf(source);
        let resolved;
        try {
            demand(this.isConnected, "put the viewer in a document before loading");
            demand(source !== undefined, "there is no file to load");
            if (!navigator.gpu) {
                throw new TesseraError("TESS_ERROR_NO_ADAPTER", "this browser has no WebGPU");
            }
            resolved = this.#resolve(source);
            this.#session = new Session(this.#hear.bind(this), this.#fail.bind(this));
        } catch (thrown) {
            const error = asTesseraError(thrown);
            // Not at once, so that a script that has just made the element can still listen.
            queueMicrotask(() => this.#session ?? this.#fail(error));
            throw error;
        }
        this.#panels.showProgress(this.#name, { step: "Starting", fraction: null });
        this.#sendSize();
        this.#sendLooks();
        this.#session.tell("setVisible", this.#isVisible);
        const canvas = this.#panels.replaceCanvas().transferControlToOffscreen();
        const opening = { canvas, name: this.#name, source: resolved, companions };
        const info = await this.#session.call("open", [opening], [canvas]);
        this.#info = info;
        this.#panels.showProgress(this.#name, { step: "Compiling shaders", fraction: null });
        this.#emit("tessera-load", info);
        return info;
    }

    /** @param {Extract<Notice, {detail: unknown}>} notice */
    #hear(notice) {
        if (notice.type === "progress") {
            this.#panels.showProgress(this.#name, notice.detail);
        } else if (notice.type === "warning") {
            this.#panels.note(notice.detail);
        } else if (this.#info) {
            this.#stats = notice.detail;
            this.#panels.showFrame(this.#info, notice.detail);
        }
        this.#emit(`tessera-${notice.type}`, notice.detail);
    }

    /** @param {TesseraError} error */
    #fail(error) {
        this.#info = this.#stats = null;
        if (error.code === "TESS_ERROR_NO_ADAPTER") {
            this.#panels.showFailure("WebGPU is not available", NO_WEBGPU);
        } else {
            this.#panels.showFailure("This cannot be shown", error.message);
        }
        this.#emit("tessera-error", error);
    }

    #sendSize() {
        const sides = [this.clientWidth, this.clientHeight];
        const scale = Math.min(devicePixelRatio, LONGEST_SIDE / Math.max(...sides));
        const [width, height] = sides.map((side) => Math.max(Math.round(side * scale), 1));
        this.#session?.tell("resize", width, height);
    }

    #sendLooks() {
        this.#session?.tell("setLooks", {
            show: VIEWS.indexOf(this.show),
            preset: PRESETS.indexOf(this.preset) - 1,
            raster: RASTERS.indexOf(this.raster),
            lodError: this.lodError,
            paused: this.paused,
            frozen: this.#isFrozen,
            timesPasses: !this.#panels.statistics.hidden,
        });
    }

    #acceptDrops() {
        for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
            this.addEventListener(type, (event) => {
                if (!this.hasAttribute("droppable") || !event.dataTransfer?.types.includes("Files")) {
                    return;
                }
                event.preventDefault();
                this.#panels.surface.classList.toggle("dropping", type === "dragover");
                if (type === "drop" && event.dataTransfer.files.length > 0) {
                    this.#letGo(filesOf(event.dataTransfer).then((files) => this.load(files)));
                }
            });
        }
    }

    /** @param {number} x @param {number} y @param {"ask" | "select" | "focus"} use */
    async #pick(x, y, use) {
        const session = await this.#ready();
        const isInside = x >= 0 && x < this.clientWidth && y >= 0 && y < this.clientHeight;
        return isInside ? session.call("pick", [x / this.clientWidth, y / this.clientHeight, use]) : null;
    }

    /** @param {number} x @param {number} y @param {"select" | "focus"} use */
    #click(x, y, use) {
        const picking = this.#pick(x, y, use).then((picked) => {
            const place = picked?.position.map((value) => Number(value.toPrecision(5))).join(", ");
            this.#panels.note(picked ? `Instance ${picked.id} at ${place}` : "");
            this.#emit("tessera-pick", picked);
        });
        this.#letGo(picking);
    }

    async #saveScreenshot() {
        const link = document.createElement("a");
        link.href = URL.createObjectURL(await this.screenshot());
        link.download = "tessera.png";
        link.click();
        URL.revokeObjectURL(link.href);
    }

    /** @param {DebugView} view */
    #switchView(view) {
        this.show = view;
        this.#panels.note(`Showing: ${view}`);
    }

    /** @param {number} factor */
    #scaleError(factor) {
        this.lodError = Math.min(Math.max(this.lodError * factor, FINEST_ERROR), COARSEST_ERROR);
        this.#panels.note(`Error: ${this.lodError} px`);
    }

    /** Returns whether the key means something. @param {KeyboardEvent} event */
    #press(event) {
        const panels = this.#panels;
        const digit = /^Digit(\d)$/.exec(event.code);
        switch (digit ? "digit" : event.key.toLowerCase()) {
            case "digit":
                this.#switchView(VIEWS[(Number(digit?.[1]) + 9) % 10]);
                break;
            case "v":
                this.#switchView(after(VIEWS, this.show, event.shiftKey ? -1 : 1));
                break;
            case "f":
                this.#letGo(this.frameAll());
                break;
            case "home":
                this.#letGo(this.#ready().then((session) => session.tell("goHome")));
                break;
            case "p":
                this.preset = after(PRESETS, this.preset, 1);
                panels.note(`Sky and sun: ${this.preset}`);
                break;
            case "-":
                this.#scaleError(2);
                break;
            case "=":
            case "+":
                this.#scaleError(1 / 2);
                break;
            case "c":
                this.#isFrozen = !this.#isFrozen;
                this.#sendLooks();
                panels.note(this.#isFrozen ? "The culling camera is frozen" : "The culling camera follows");
                break;
            case " ":
                this.paused = !this.paused;
                panels.note(this.paused ? "Paused" : "Playing");
                break;
            case "i":
                panels.statistics.hidden = !panels.statistics.hidden;
                this.#sendLooks();
                break;
            case "h":
            case "f1":
                panels.help.hidden = !panels.help.hidden;
                break;
            case "f2":
            case "f12":
                this.#letGo(this.#saveScreenshot());
                break;
            case "escape":
                panels.help.hidden = true;
                panels.note("");
                break;
            default:
                return false;
        }
        return true;
    }
}
