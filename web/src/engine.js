// Starts the WebAssembly module that a source needs, and answers what ../c/host.h asks.
import createCore from "./core.js";
import { messageOf, TesseraError } from "./error.js";
import { Images } from "./images.js";
import { amongFiles, besideUrl, MODEL_FOLDER, SideFiles } from "./side_files.js";
import { openBlob, openUrl } from "./source.js";

/** @import { FrameStats, Pick, Point, SceneInfo } from "./api.js" */
/** @import { Module } from "./module.js" */
/** @import { Notice, Opening } from "./protocol.js" */
/** @import { Bytes } from "./source.js" */

const SIGNATURE_BYTES = 16;

export class Engine {
    /** @type {Module} */
    module = /** @type {never} */ (null);
    /** @type {GPUDevice} */
    device = /** @type {never} */ (null);
    hasFailed = false;

    #notify;
    #opening;
    #context;
    #images = new Images();
    /** Those of an import, which may not be the last. @type {string[] | null} */
    #heldWarnings = null;
    #step = "";
    #shownFraction = -1;
    /** @type {Bytes | null} */
    #bytes = null;
    #adapter = { adapter: "", software: false };
    /** @type {Record<string, unknown> & {passes: FrameStats["passes"]}} */
    #stats = { passes: [] };

    /** The C answers each request by calling the host, which hands that on to this. @type {(value: any) => void} */
    #answer = () => {};

    /** @param {Opening} opening @param {(notice: Notice) => void} notify */
    constructor(opening, notify) {
        this.#opening = opening;
        this.#notify = notify;
        this.#context = /** @type {GPUCanvasContext} */ (opening.canvas.getContext("webgpu"));
    }

    /** @param {string} code @param {string} message */
    fail(code, message) {
        if (!this.hasFailed) {
            this.hasFailed = true;
            const { name } = this.#opening;
            const cause = message.replaceAll(MODEL_FOLDER, "");
            const isNamed = code === "TESS_ERROR_NO_ADAPTER" || cause.startsWith(name);
            this.#notify({ type: "error", code, message: isNamed ? cause : `${name}: ${cause}` });
        }
    }

    /** @param {number} width @param {number} height @returns {Promise<SceneInfo>} */
    async open(width, height) {
        if (!this.#context) {
            throw new TesseraError("TESS_ERROR_NO_ADAPTER", "the browser has no WebGPU in workers");
        }
        const { source, name } = this.#opening;
        const isDemo = typeof source === "object" && "module" in source;
        this.#begin("Fetching");
        const open = isDemo ? await this.#prepareDemo(source) : await this.#prepareFile(source);
        await this.#ask(() => this.module._web_start());
        this.module._web_resize(width, height);
        return { name, ...this.#adapter, ...(await open()) };
    }

    /** @returns {{stats: FrameStats | null, isSettled: boolean}} */
    report() {
        const { width, height } = this.#opening.canvas;
        this.#stats = { width, height, passes: [] };
        this.module._web_report_camera();
        const isSettled = Boolean(this.module._web_report());
        return { stats: "triangles" in this.#stats ? /** @type {never} */ (this.#stats) : null, isSettled };
    }

    /** @param {number} x @param {number} y @param {number} use @returns {Promise<Pick | null>} */
    pick(x, y, use) {
        return this.#ask(() => this.module._web_pick(x, y, use));
    }

    /** After a failure this never resolves: the element ends the worker. @param {() => void} request */
    #ask(request) {
        return new Promise((resolve) => {
            this.#answer = resolve;
            request();
        });
    }

    /** @param {string} step */
    #begin(step) {
        this.#step = step;
        this.#shownFraction = -1;
        this.#notify({ type: "progress", detail: { step, fraction: null } });
    }

    /** @param {number | null} fraction */
    #progress = (fraction) => {
        if (fraction !== null && Math.abs(fraction - this.#shownFraction) >= 0.01) {
            this.#shownFraction = fraction;
            this.#notify({ type: "progress", detail: { step: this.#step, fraction } });
        }
    };

    /** @param {string} detail */
    #warn = (detail) => {
        if (this.#heldWarnings) {
            this.#heldWarnings.push(detail);
        } else {
            this.#notify({ type: "warning", detail: detail.replaceAll(MODEL_FOLDER, "") });
        }
    };

    /** @param {typeof createCore} create */
    async #instantiate(create) {
        this.module = await create({ host: this.#host(), printErr: (line) => this.#hear(line) });
    }

    /** A line of standard error, from a demo or from Emscripten. @param {string} line */
    #hear(line) {
        const [, kind, message] = /^tessera: (\w+): (.*)/.exec(line) ?? ["", "warning", line];
        if (kind === "error") {
            this.fail(/TESS_ERROR_\w+/.exec(message)?.[0] ?? "TESS_ERROR_INVALID_ARGUMENT", message);
        } else {
            this.#warn(message);
        }
    }

    /** @param {string} text @param {(pointer: number) => void} use */
    #withText(text, use) {
        const pointer = this.module.stringToNewUTF8(text);
        use(pointer);
        this.module._free(pointer);
    }

    /** @param {{module: string, input: string, count: number}} demo */
    async #prepareDemo({ module, input, count }) {
        await this.#instantiate((await import(/* @vite-ignore */ /* webpackIgnore: true */ module)).default);
        return () => {
            this.#begin("Generating the scene");
            return this.#ask(() => this.#withText(input, (text) => this.module._web_open_demo(text, count)));
        };
    }

    /** @param {string | Blob} source */
    async #prepareFile(source) {
        const [bytes] = await Promise.all([
            typeof source === "string" ? openUrl(source, this.#progress, this.#warn) : openBlob(source),
            this.#instantiate(createCore),
        ]);
        this.#bytes = bytes;
        if (this.#isArchive(await bytes.read(0, Math.min(bytes.size, SIGNATURE_BYTES)))) {
            const { name } = this.#opening;
            return () =>
                this.#ask(() => this.#withText(name, (text) => this.module._web_open_archive(text, bytes.size)));
        }
        const [content, importer] = await Promise.all([bytes.whole(), import("./importer.js")]);
        await this.#instantiate(importer.default);
        const { name, companions } = this.#opening;
        const model = source instanceof File ? source.name : name;
        const find = typeof source === "string" ? besideUrl(source) : amongFiles(companions, model);
        const files = new SideFiles(this.module.FS, find, this.#warn);
        files.write(MODEL_FOLDER + name, content);
        return () => this.#openModel(MODEL_FOLDER + name, files);
    }

    /** @param {Uint8Array} signature */
    #isArchive(signature) {
        const pointer = this.module._malloc(SIGNATURE_BYTES);
        this.module.HEAPU8.set(signature, pointer);
        const isArchive = this.module._web_is_archive(pointer, signature.length);
        this.module._free(pointer);
        return isArchive;
    }

    /** Gives its warnings. @param {string} path */
    #import(path) {
        /** @type {string[]} */
        const warnings = (this.#heldWarnings = []);
        this.#withText(path, this.module._web_import_model);
        this.#heldWarnings = null;
        return warnings;
    }

    /** @param {string} path @param {SideFiles} files */
    async #openModel(path, files) {
        this.#begin("Reading");
        let warnings = this.#import(path);
        while ((await files.fetchMissed()) || (await this.#images.decodeMissed(this.device, this.#progress))) {
            warnings = this.#import(path);
        }
        files.release();
        this.#images.release();
        warnings.forEach(this.#warn);
        return this.#ask(this.module._web_open_model);
    }

    /** @param {number} read @param {number} offset @param {number} size @param {number} destination */
    async #read(read, offset, size, destination) {
        try {
            const bytes = await /** @type {Bytes} */ (this.#bytes).read(offset, size);
            this.module.HEAPU8.set(bytes, destination);
        } catch (thrown) {
            this.#withText(messageOf(thrown), (text) => this.module._web_finish_read(read, text));
            return;
        }
        this.module._web_finish_read(read, 0);
    }

    /** @param {GPUDevice} device @param {string} adapter @param {boolean} software */
    #started(device, adapter, software) {
        this.device = device;
        this.#adapter = { adapter, software };
        const usage = GPUTextureUsage.COPY_DST | GPUTextureUsage.RENDER_ATTACHMENT;
        this.#context.configure({ device, format: navigator.gpu.getPreferredCanvasFormat(), usage });
        // A viewer that has settled polls no more, so the C would not tell of this.
        device.lost.then(({ message }) => this.fail("TESS_ERROR_DEVICE", `the device is lost: ${message}`));
        this.#answer(undefined);
    }

    #host() {
        /** @type {(name: string, value: number | Point) => void} */
        const keep = (name, value) => {
            this.#stats = { ...this.#stats, [name]: value };
        };
        return {
            fail: this.fail.bind(this),
            warn: this.#warn,
            progress: (/** @type {number} */ fraction) => {
                this.#step = "Building levels of detail";
                this.#progress(fraction);
            },
            started: this.#started.bind(this),
            /** @type {(triangles: number, instances: number, moves: boolean) => void} */
            opened: (triangles, instances, moves) => this.#answer({ triangles, instances, moves }),
            read: this.#read.bind(this),
            texture: () => this.#context.getCurrentTexture(),
            number: keep,
            point: keep,
            /** @type {(name: string, milliseconds: number) => void} */
            pass: (name, milliseconds) => void this.#stats.passes.push({ name, milliseconds }),
            /** @type {(isHit: boolean, id: number) => void} */
            picked: (isHit, id) => this.#answer(isHit ? { id, position: this.#stats.picked } : null),
            findImage: this.#images.find.bind(this.#images),
            takeImage: this.#images.take.bind(this.#images),
        };
    }
}
