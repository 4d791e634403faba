// A file on a server, by range requests (RFC 9110, section 14). Once the server answers one in a way that is of no use,
// the file is downloaded whole, once, and that serves every range.
import { Connection, cutShort, Unreached } from "./connection.js";
import { fileError } from "./error.js";

/** @import { Answer, Timing } from "./connection.js" */
/** @import { OnProgress } from "./source.js" */

/**
 * @typedef {{start: number, end: number, at: number, bytes: Uint8Array}} Span A range that is filled up to `at`.
 * @typedef {{parts: Uint8Array<ArrayBuffer>[], at: number, expected: number | null}} Copy The same of the whole file.
 */

// The first request takes this much, which is the whole front of a small archive.
const HEAD_BYTES = 64 << 10;

const PARTIAL_CONTENT = 206;

const HIDDEN_RANGES = "the whole file is fetched, since Access-Control-Expose-Headers does not name Content-Range";
const USELESS_RANGES = "the whole file is fetched, since the server's answer to a range is of no use";

/** @param {Response} response */
function isEncoded({ headers }) {
    return (headers.get("Content-Encoding") ?? "identity") !== "identity";
}

/** As it was sent, which may be compressed. @param {Response} response */
function lengthOf({ headers }) {
    return headers.has("Content-Length") ? Number(headers.get("Content-Length")) : null;
}

/** Null unless the body is a known part of the file's own bytes. @param {Response} response */
function rangeOf(response) {
    const match = /^bytes[ =](\d+)-(\d+)\/(\d+|\*)$/i.exec(response.headers.get("Content-Range") ?? "");
    return match && response.ok && !isEncoded(response) ? { start: Number(match[1]), end: Number(match[2]) + 1 } : null;
}

/** The file's size, if a partial answer or a 416 tells it. @param {Response} response */
function totalOf(response) {
    const match = /\/(\d+)$/.exec(response.headers.get("Content-Range") ?? "");
    return match && !isEncoded(response) ? Number(match[1]) : null;
}

/** @param {Response} response */
function isWhole(response) {
    const range = rangeOf(response);
    if (range === null) {
        return response.ok && response.status !== PARTIAL_CONTENT;
    }
    return range.start === 0 && range.end === totalOf(response);
}

/** What tells one version of a file from another, the surest first. @param {Response} response */
function validatorsOf(response) {
    // A server that compresses weakens the tag, adds to it or makes another, and CORS may hide that it has compressed.
    const tag = isEncoded(response) ? null : response.headers.get("ETag");
    /** @type {[string, string][]} */
    const validators = [
        ["ETag", tag?.replace(/^W\/|-(gzip|br|zstd|deflate|df)(?="$)/g, "") ?? ""],
        ["Last-Modified", response.headers.get("Last-Modified") ?? ""],
    ];
    return validators.filter(([, value]) => value !== "");
}

/**
 * Takes what the span needs of an answer that has `range`, and returns whether that really was its body.
 * @param {Span} span @param {Answer} answer @param {{start: number, end: number}} range
 */
async function fill(span, { response, next }, range) {
    const before = span.at;
    const hasSurplus = range.end > span.end;
    let at = range.start;
    while (hasSurplus ? at < span.end : at <= range.end) {
        const part = await next();
        if (part === undefined) {
            // Only its length shows that a body was compressed, where CORS hides Content-Encoding.
            if ((lengthOf(response) ?? at - range.start) !== at - range.start) {
                return false;
            }
            if (span.at === before) {
                throw cutShort("a range was empty");
            }
            return true;
        }
        const wanted = part.subarray(span.at - at, span.end - at);
        span.bytes.set(wanted, span.at - span.start);
        span.at += wanted.length;
        at += part.length;
    }
    return at <= range.end;
}

export class RemoteFile {
    #connection;
    #onProgress;
    #onWarning;
    /** @type {number | null} */
    #size = null;
    /** @type {Uint8Array} */
    #head = new Uint8Array();
    /** Compared here, because If-Range and If-Match would need a CORS preflight. @type {Map<string, string>} */
    #validators = new Map();
    /** @type {Error | null} */
    #change = null;

    #usesRanges = true;
    /** @type {Promise<Blob> | null} */
    #download = null;
    /** It outlasts a download that fails, so that the next can go on from there. @type {Copy} */
    #copy = { parts: [], at: 0, expected: null };

    /**
     * @param {string} url @param {OnProgress} onProgress @param {(message: string) => void} onWarning
     * @param {Timing} [timing]
     */
    constructor(url, onProgress, onWarning, timing) {
        this.#connection = new Connection(url, timing);
        this.#onProgress = onProgress;
        this.#onWarning = onWarning;
    }

    /** Gives the file's size. */
    async open() {
        try {
            this.#head = await this.read(0, HEAD_BYTES);
        } catch (thrown) {
            if (!(thrown instanceof Unreached)) {
                throw thrown;
            }
            // A browser fails a range that comes compressed, or whose preflight is refused, as it does a dead server.
            await this.#connection.persist(() => this.#get(null, (answer) => this.#takePlain(answer)), () => 0);
            this.#head = await this.read(0, HEAD_BYTES);
        }
        return Number(this.#size);
    }

    /** @param {number} start @param {number} end */
    async read(start, end) {
        if (end <= this.#head.length) {
            return this.#head.subarray(start, end);
        }
        const span = { start, end, at: start, bytes: new Uint8Array(end - start) };
        await this.#connection.persist(() => this.#askForRange(span), () => span.at);
        if (span.at === span.end) {
            return span.bytes.subarray(0, span.end - start);
        }
        return new Uint8Array(await (await this.#downloadOnce()).slice(start, end).arrayBuffer());
    }

    async whole() {
        if (this.#head.length === this.#size) {
            return this.#head;
        }
        if (this.#download === null) {
            // The replicas of a server often give one file different tags, and nothing but the head is mixed with this.
            this.#validators.clear();
        }
        return new Uint8Array(await (await this.#downloadOnce()).arrayBuffer());
    }

    /** Keeps to ranges if they work now that the server does. @param {Answer} answer */
    async #takePlain(answer) {
        if (await this.#get("bytes=0-0", async () => true).catch(() => false)) {
            return true;
        }
        this.#usesRanges = false;
        this.#onWarning(USELESS_RANGES);
        await this.#downloadOnce(answer);
        return true;
    }

    /** @param {Span} span */
    async #askForRange(span) {
        const isDone = () => span.at >= span.end || !this.#usesRanges;
        if (!isDone()) {
            await this.#get(`bytes=${span.at}-${span.end - 1}`, (answer) => this.#takeRange(span, answer));
        }
        return isDone();
    }

    /** @param {Span} span @param {Answer} answer */
    async #takeRange(span, answer) {
        const { response } = answer;
        if (isWhole(response)) {
            this.#giveUpRanges(span, answer);
            await this.#downloadOnce(answer);
            return;
        }
        const range = rangeOf(response);
        this.#size ??= totalOf(response);
        if (this.#size === 0) {
            span.end = 0;
            return;
        }
        if (this.#size !== null && range !== null && range.start <= span.at && span.at < range.end) {
            span.end = Math.min(span.end, this.#size);
            if (await fill(span, answer, range)) {
                return;
            }
        }
        this.#giveUpRanges(span, answer);
        this.#onWarning(response.ok && !response.headers.has("Content-Range") ? HIDDEN_RANGES : USELESS_RANGES);
    }

    /** @param {Span} span @param {Answer} answer */
    #giveUpRanges(span, answer) {
        this.#usesRanges = false;
        span.at = span.start;
        // What an answer that could not be used said of the size is not to be relied on either.
        this.#size = this.#head.length > 0 ? this.#size : null;
        if (this.#download === null) {
            answer.endOthers();
        }
    }

    /** @param {Answer} [begun] An answer that has the whole file. */
    #downloadOnce(begun) {
        this.#download ??= this.#downloadAll(begun).catch((thrown) => {
            this.#download = null;
            throw thrown;
        });
        return this.#download;
    }

    /** @param {Answer} [begun] */
    async #downloadAll(begun) {
        const attempt = () => {
            const given = begun;
            begun = undefined;
            const range = this.#copy.at > 0 ? `bytes=${this.#copy.at}-` : null;
            return given ? this.#takeRest(given) : this.#get(range, (answer) => this.#takeRest(answer));
        };
        await this.#connection.persist(attempt, () => this.#copy.at);
        const blob = new Blob(this.#copy.parts);
        this.#copy = { parts: [], at: 0, expected: null };
        this.#size ??= blob.size;
        this.#demandSame("size", blob.size === this.#size);
        const head = new Uint8Array(await blob.slice(0, this.#head.length).arrayBuffer());
        this.#demandSame("content", head.every((byte, index) => byte === this.#head[index]));
        return blob;
    }

    /** Returns whether the copy is complete. @param {Answer} answer */
    async #takeRest({ response, next }) {
        const range = rangeOf(response);
        const total = totalOf(response);
        if (isWhole(response) || (range?.start === 0 && this.#copy.at === 0)) {
            this.#copy = { parts: [], at: 0, expected: this.#size ?? total ?? lengthOf(response) };
        }
        const copy = this.#copy;
        if (!isWhole(response) && (range?.start !== copy.at || total === null || total !== copy.expected)) {
            if (copy.at === 0) {
                throw fileError(`the server says ${response.status} when it is asked for the whole file`);
            }
            this.#copy = { parts: [], at: 0, expected: null };
            return false;
        }
        const before = copy.at;
        for (let part = await next(); part !== undefined; part = await next()) {
            copy.parts.push(part);
            copy.at += part.length;
            this.#onProgress(copy.expected !== null && copy.at <= copy.expected ? copy.at / copy.expected : null);
        }
        // Without a Content-Length, a connection that is closed looks like the end.
        const isShort = copy.at < (copy.expected ?? 0);
        if (isShort && (lengthOf(response) === null || (range !== null && copy.at === before))) {
            throw cutShort(`after ${copy.at} of ${copy.expected} bytes`);
        }
        return !isShort || isWhole(response);
    }

    /** @template T @param {string | null} range @param {(answer: Answer) => Promise<T>} use */
    #get(range, use) {
        if (this.#change !== null) {
            throw this.#change;
        }
        return this.#connection.get(range, (answer) => {
            this.#checkVersion(answer.response);
            return use(answer);
        });
    }

    /** @param {Response} response */
    #checkVersion(response) {
        this.#demandSame("size", this.#size === null || (totalOf(response) ?? this.#size) === this.#size);
        const given = response.ok ? validatorsOf(response) : [];
        const surest = given.find(([name]) => this.#validators.has(name));
        if (surest !== undefined) {
            this.#demandSame(surest[0], surest[1] === this.#validators.get(surest[0]));
        }
        this.#validators = new Map([...given, ...this.#validators]);
    }

    /** @param {string} what @param {boolean} isSame */
    #demandSame(what, isSame) {
        if (!isSame) {
            this.#change ??= fileError(`its ${what} is not what it was: has the file changed? Load it again`);
            throw this.#change;
        }
    }
}
