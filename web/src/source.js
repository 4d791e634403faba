// A file's bytes, a range at a time: from a blob, or by HTTP with or without range requests.
import { messageOf, TesseraError } from "./error.js";

/**
 * @typedef {object} Bytes
 * @property {number} size
 * @property {(offset: number, size: number) => Promise<Uint8Array>} read
 * @property {() => Promise<Uint8Array>} whole
 *
 * @typedef {(fraction: number | null) => void} OnProgress
 * @typedef {{offset: number, size: number, resolve: (bytes: Uint8Array) => void, reject: (why: unknown) => void}} Read
 */

// The first request takes this much, which is the whole front of a small archive.
const HEAD_BYTES = 64 << 10;

// A request costs more than this many unwanted bytes do. Larger ones would hold back the pages that are most urgent.
const LARGEST_GAP = 16 << 10;
const LARGEST_REQUEST = 2 << 20;

const PARTIAL_CONTENT = 206;
const RANGE_NOT_SATISFIABLE = 416;

/** @param {string} message */
function failure(message) {
    return new TesseraError("TESS_ERROR_FILE", message);
}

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

/** @param {string} url @param {RequestInit} [options] */
async function get(url, options) {
    let response;
    try {
        response = await fetch(url, options);
    } catch (thrown) {
        throw failure(`it could not be fetched (${messageOf(thrown)}); check the address, and CORS if it is elsewhere`);
    }
    if (response.status === RANGE_NOT_SATISFIABLE) {
        throw failure("the file is empty or has shrunk");
    }
    if (!response.ok) {
        throw failure(`the server says ${response.status}`);
    }
    return response;
}

/** @param {string} url @param {number} start @param {number} end */
function getRange(url, start, end) {
    // A cache would make the requests for one file wait for each other.
    return get(url, { headers: { Range: `bytes=${start}-${end - 1}` }, cache: "no-store" });
}

/** @param {Response} response */
function rangeOf(response) {
    const match = /^bytes (\d+)-\d+\/(\d+)$/.exec(response.headers.get("Content-Range") ?? "");
    return match && { start: Number(match[1]), total: Number(match[2]) };
}

/** @param {Response} response @param {OnProgress} onProgress */
async function download(response, onProgress) {
    const expected = Number(response.headers.get("Content-Length"));
    const reader = response.body?.getReader();
    const parts = [];
    let received = 0;
    for (let part = await reader?.read(); part?.value; part = await reader?.read()) {
        parts.push(part.value);
        received += part.value.length;
        onProgress(received <= expected ? received / expected : null);
    }
    return openBlob(new Blob(parts));
}

/** @param {string} url @param {number} total @param {number} start @param {number} end */
async function readRange(url, total, start, end) {
    const response = await getRange(url, start, end);
    const bytes = new Uint8Array(await response.arrayBuffer());
    if (response.status !== PARTIAL_CONTENT && bytes.length === total) {
        return bytes.subarray(start, end);
    }
    const range = rangeOf(response);
    if (range?.total !== total || range.start !== start || bytes.length !== end - start) {
        throw failure("the server sent other bytes than were asked for; has the file changed?");
    }
    return bytes;
}

/**
 * @param {string} url
 * @param {OnProgress} onProgress Follows any download of the whole file.
 * @param {(message: string) => void} onWarning
 * @returns {Promise<Bytes>}
 */
export async function openUrl(url, onProgress, onWarning) {
    const response = await getRange(url, 0, HEAD_BYTES);
    if (response.status !== PARTIAL_CONTENT) {
        return download(response, onProgress);
    }
    const head = new Uint8Array(await response.arrayBuffer());
    const range = rangeOf(response);
    if (!range) {
        onWarning("the whole file is fetched, since Access-Control-Expose-Headers does not name Content-Range");
        return download(await get(url), onProgress);
    }
    const read = batched(async (start, end) =>
        end <= head.length ? head.subarray(start, end) : readRange(url, range.total, start, end),
    );
    const whole = async () =>
        range.total === head.length ? head : (await download(await get(url), onProgress)).whole();
    return { size: range.total, read, whole };
}
