// A file's bytes, a range at a time: from a blob, or by HTTP with or without range requests.
import { RemoteFile } from "./remote_file.js";

/** @import { Timing } from "./connection.js" */

/**
 * @typedef {object} Bytes
 * @property {number} size
 * @property {(offset: number, size: number) => Promise<Uint8Array>} read
 * @property {() => Promise<Uint8Array>} whole
 *
 * @typedef {(fraction: number | null) => void} OnProgress
 * @typedef {{offset: number, size: number, resolve: (bytes: Uint8Array) => void, reject: (why: unknown) => void}} Read
 */

// A request costs more than this many unwanted bytes do. Larger ones would hold back the pages that are most urgent.
const LARGEST_GAP = 16 << 10;
const LARGEST_REQUEST = 2 << 20;

/**
 * Joins reads that lie close together.
 * @template {{offset: number, size: number}} T
 * @param {T[]} reads
 */
export function coalesce(reads) {
    /** @type {{start: number, end: number, reads: T[]}[]} */
    const runs = [];
    for (const read of [...reads].sort((first, second) => first.offset - second.offset)) {
        const run = runs.at(-1);
        const end = read.offset + read.size;
        if (run && read.offset - run.end <= LARGEST_GAP && end - run.start <= LARGEST_REQUEST) {
            run.end = Math.max(run.end, end);
            run.reads.push(read);
        } else {
            runs.push({ start: read.offset, end, reads: [read] });
        }
    }
    return runs;
}

/**
 * Makes one request of all the neighbouring reads that are asked for in one go, as those of a frame are.
 * @param {(start: number, end: number) => Promise<Uint8Array>} request
 * @returns {Bytes["read"]}
 */
function batched(request) {
    /** @type {Read[]} */
    const waiting = [];
    function flush() {
        for (const { start, end, reads } of coalesce(waiting.splice(0))) {
            const run = request(start, end);
            for (const { offset, size, resolve, reject } of reads) {
                run.then((bytes) => resolve(bytes.subarray(offset - start, offset - start + size)), reject);
            }
        }
    }
    return (offset, size) =>
        new Promise((resolve, reject) => {
            if (waiting.push({ offset, size, resolve, reject }) === 1) {
                queueMicrotask(flush);
            }
        });
}

/** @param {Blob} blob @returns {Bytes} */
export function openBlob(blob) {
    const read = batched(async (start, end) => new Uint8Array(await blob.slice(start, end).arrayBuffer()));
    return { size: blob.size, read, whole: () => read(0, blob.size) };
}

/**
 * @param {string} url
 * @param {OnProgress} onProgress Follows any download of the whole file.
 * @param {(message: string) => void} onWarning
 * @param {Timing} [timing]
 * @returns {Promise<Bytes>}
 */
export async function openUrl(url, onProgress, onWarning, timing) {
    const file = new RemoteFile(url, onProgress, onWarning, timing);
    return { size: await file.open(), read: batched(file.read.bind(file)), whole: file.whole.bind(file) };
}
