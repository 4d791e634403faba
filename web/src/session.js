// The page's end of a worker that shows one source. Ending it frees the module's memory and the device.
import { TesseraError } from "./error.js";

/** @import { Calls, Notice } from "./protocol.js" */

export class Session {
    #worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module", name: "tessera" });
    /** @type {Map<number, {resolve: (value: any) => void, reject: (why: TesseraError) => void}>} */
    #awaited = new Map();
    #lastId = 0;
    /** @type {TesseraError | null} */
    #ending = null;

    /**
     * @param {(notice: Extract<Notice, {detail: unknown}>) => void} onNotice
     * @param {(error: TesseraError) => void} onError
     */
    constructor(onNotice, onError) {
        const fail = (/** @type {TesseraError} */ error) => {
            this.end(error);
            onError(error);
        };
        this.#worker.onmessage = (/** @type {MessageEvent<Notice>} */ { data }) => {
            if (data.type === "reply") {
                this.#awaited.get(data.id)?.resolve(data.value);
                this.#awaited.delete(data.id);
            } else if (data.type === "error") {
                fail(new TesseraError(data.code, data.message));
            } else {
                onNotice(data);
            }
        };
        this.#worker.onerror = (event) => {
            const cause = event.message ?? "worker.js could not be loaded; serve all of the package's files together";
            fail(new TesseraError("TESS_ERROR_UNSUPPORTED", cause));
        };
    }

    /**
     * @template {keyof Calls} Name
     * @param {Name} name @param {Parameters<Calls[Name]>} args @param {Transferable[]} [transfer]
     * @returns {Promise<Awaited<ReturnType<Calls[Name]>>>}
     */
    call(name, args, transfer = []) {
        return new Promise((resolve, reject) => {
            if (this.#ending) {
                throw this.#ending;
            }
            this.#awaited.set(++this.#lastId, { resolve, reject });
            this.#worker.postMessage({ id: this.#lastId, name, args }, transfer);
        });
    }

    /**
     * A call whose outcome does not matter.
     * @template {keyof Calls} Name
     * @param {Name} name @param {Parameters<Calls[Name]>} args
     */
    tell(name, ...args) {
        this.#worker.postMessage({ id: 0, name, args });
    }

    /** @param {TesseraError} reason Calls that are under way, and later ones, are rejected with it. */
    end(reason) {
        this.#ending ??= reason;
        this.#worker.onmessage = this.#worker.onerror = null;
        this.#worker.terminate();
        this.#awaited.forEach(({ reject }) => reject(reason));
        this.#awaited.clear();
    }
}
