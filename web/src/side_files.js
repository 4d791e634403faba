// The other files that a model names. An import cannot wait for them, so it runs again once those that it has missed
// are in the module's file system. Where to look, and what may be read, thus stay the library's to say.
import { Refusal } from "./connection.js";
import { messageOf } from "./error.js";
import { RemoteFile } from "./remote_file.js";

/** @import { FileSystem } from "./module.js" */

/**
 * Gives the file at a path from the model's folder, or null if there is none.
 * @typedef {(path: string) => Promise<Uint8Array | null>} Finder
 */

// Nothing is sought outside ROOT, since a model may read no further than the folders beside its own.
const ROOT = "/files/";
export const MODEL_FOLDER = `${ROOT}the model's folder/`;

/** @param {string} path */
export function lastName(path) {
    return path.slice(path.lastIndexOf("/") + 1);
}

/** Follows each "." and "..". @param {string} path */
function resolve(path) {
    /** @type {string[]} */
    const names = [];
    for (const name of path.split("/")) {
        if (name === "..") {
            names.pop();
        } else if (name !== "" && name !== ".") {
            names.push(name);
        }
    }
    return `/${names.join("/")}`;
}

/** @param {string} path */
function fromModelFolder(path) {
    return path.startsWith(MODEL_FOLDER) ? path.slice(MODEL_FOLDER.length) : `../${path.slice(ROOT.length)}`;
}

/**
 * Files that are picked one by one have lost their folders, so one whose name alone is right will do.
 * @param {readonly File[]} files @param {string} model @returns {Finder}
 */
export function amongFiles(files, model) {
    const byPath = new Map(files.map((file) => [resolve(file.name).toLowerCase(), file]));
    return async (path) => {
        const wanted = resolve(`${model}/../${path}`).toLowerCase();
        const file = byPath.get(wanted) ?? byPath.get(`/${lastName(wanted)}`);
        return file ? new Uint8Array(await file.arrayBuffer()) : null;
    };
}

/** @param {string} model @returns {Finder} */
export function besideUrl(model) {
    return async (path) => {
        if (/^(data|blob):/.test(model)) {
            return null;
        }
        const url = new URL(path.split("/").map(encodeURIComponent).join("/"), model);
        const file = new RemoteFile(url.href, () => {}, () => {});
        // Stores that may not be listed say 403 for 404.
        return file.whole().catch((thrown) => (thrown instanceof Refusal ? null : Promise.reject(thrown)));
    };
}

export class SideFiles {
    #fileSystem;
    #find;
    #onWarning;
    /** The paths that the last import missed, in the order in which it tried them. @type {Set<string>} */
    #missed = new Set();
    #lastMissed = "";
    /** @type {Set<string>} */
    #sought = new Set();
    /** @type {string[]} */
    #written = [];

    /** @param {FileSystem} fileSystem @param {Finder} find @param {(message: string) => void} onWarning */
    constructor(fileSystem, find, onWarning) {
        this.#fileSystem = fileSystem;
        this.#find = find;
        this.#onWarning = onWarning;
        const stat = fileSystem.stat.bind(fileSystem);
        fileSystem.stat = (path, ...rest) => {
            try {
                return stat(path, ...rest);
            } catch (thrown) {
                this.#note(path);
                throw thrown;
            }
        };
    }

    /** @param {string} path @param {Uint8Array} bytes */
    write(path, bytes) {
        this.#fileSystem.mkdirTree(resolve(`${path}/..`));
        this.#fileSystem.writeFile(path, bytes, { canOwn: true });
        this.#written.push(path);
    }

    /** Returns whether any has been found. */
    async fetchMissed() {
        const count = this.#written.length;
        /** The places that are tried for one file all end in its name. @type {Map<string, string[]>} */
        const searches = new Map();
        for (const path of this.#missed) {
            searches.set(lastName(path), [...(searches.get(lastName(path)) ?? []), path]);
        }
        this.#missed.clear();
        await Promise.all([...searches.values()].map((places) => this.#search(places)));
        return this.#written.length > count;
    }

    release() {
        this.#written.splice(0).forEach((path) => this.#fileSystem.unlink(path));
    }

    /** @param {string} given */
    #note(given) {
        // After a file, the library tries the folders on the way to it, for another letter case.
        if (this.#lastMissed.startsWith(`${given}/`)) {
            return;
        }
        this.#lastMissed = given;
        const path = resolve(given);
        if (path.startsWith(ROOT) && !path.includes("/.") && !this.#sought.has(path)) {
            this.#missed.add(path);
        }
    }

    /** @param {string[]} places */
    async #search(places) {
        try {
            for (const path of places) {
                this.#sought.add(path);
                const bytes = await this.#find(fromModelFolder(path));
                if (bytes !== null) {
                    this.write(path, bytes);
                    return;
                }
            }
        } catch (thrown) {
            places.forEach((path) => this.#sought.add(path));
            this.#onWarning(`${lastName(places[0])}: ${messageOf(thrown)}`);
        }
    }
}
