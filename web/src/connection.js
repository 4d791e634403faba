// Requests to one address that outlast a bad network: they end when they stall, and are tried again by the clock.
import { fileError, messageOf, TesseraError } from "./error.js";

/**
 * @typedef {object} Timing In milliseconds.
 * @property {number} firstPause Each later one is twice as long.
 * @property {number} longestPause A server that asks for more is not waited for.
 * @property {number} stall How long a request may bring nothing.
 *
 * @typedef {object} Answer
 * @property {Response} response
 * @property {() => Promise<Uint8Array<ArrayBuffer> | undefined>} next The next part of the body, until it has ended.
 * @property {() => void} endOthers Ends the other requests, with a setback that costs nothing.
 *
 * @typedef {{controller: AbortController, heard: number, timer?: number}} Request
 */

/** @type {Timing} */
const USUAL_TIMING = { firstPause: 250, longestPause: 60_000, stall: 15_000 };

// Setbacks are counted and not timed, because a worker that is busy or asleep hears nothing from a healthy server.
// The usual pauses between this many come to about 16 s.
const PATIENCE = 7;

// A stall has taken long already. A server that has never answered most likely has another name, or forbids CORS.
const STALL_COST = 3;
const NEVER_REACHED_COST = 2;

// Besides the server's own errors: Request Timeout, Too Early and Too Many Requests.
const PASSING_STATUSES = [408, 425, 429];
const FIRST_SERVER_ERROR = 500;
const RANGE_NOT_SATISFIABLE = 416;

/** An answer that another attempt would get too, such as 404. */
export class Refusal extends TesseraError {}

/** A failure that another attempt may not meet. */
class Setback extends TesseraError {
    isFinal = false;

    /** @param {string} message @param {number} [cost] How much patience it takes. */
    constructor(message, cost = 1) {
        super("TESS_ERROR_FILE", message);
        this.cost = cost;
    }
}

/** The setback of a request that failed at once, when no other had got an answer. */
export class Unreached extends Setback {}

/** @param {string} cause */
export function cutShort(cause) {
    return new Setback(`the download was cut short (${cause})`);
}

/** @param {number} milliseconds */
function sleep(milliseconds) {
    return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** In milliseconds. A date counts from the server's own, as the clocks may differ. @param {Headers} headers */
function retryAfter(headers) {
    const text = headers.get("Retry-After") ?? "";
    const now = Date.parse(headers.get("Date") ?? "") || Date.now();
    return /^\d+$/.test(text) ? 1000 * Number(text) : Date.parse(text) - now || 0;
}

export class Connection {
    #url;
    #timing;
    #hasAnswered = false;
    /** No request is made before the time that the server has named. */
    #embargo = { until: 0, message: "" };
    /** The requests under way, oldest first. @type {Request[]} */
    #requests = [];

    /** @param {string} url @param {Timing} [timing] */
    constructor(url, timing = USUAL_TIMING) {
        this.#url = url;
        this.#timing = timing;
    }

    /**
     * Runs `attempt` until it returns true; false means that it has got further. Setbacks are forgiven whenever
     * `reached` is higher than before, so a download that keeps breaking still ends.
     * @param {() => Promise<boolean>} attempt @param {() => number} reached
     */
    async persist(attempt, reached) {
        let spent = 0;
        let pauses = 0;
        let furthest = reached();
        for (let isDone = false; !isDone; ) {
            await this.#awaitEmbargo();
            /** @type {Setback | null} */
            let setback = null;
            try {
                isDone = await attempt();
            } catch (thrown) {
                // One that has used up the patience of a download within this attempt is final.
                if (!(thrown instanceof Setback) || thrown.isFinal) {
                    throw thrown;
                }
                setback = thrown;
            }
            if (reached() > furthest) {
                furthest = reached();
                spent = pauses = 0;
            }
            if (setback !== null && setback.cost > 0) {
                spent += setback.cost;
                if (spent >= PATIENCE) {
                    throw Object.assign(setback, { isFinal: true });
                }
                // Requests that failed together should not all come back together.
                await sleep(this.#timing.firstPause * 2 ** pauses++ * (0.8 + 0.4 * Math.random()));
            }
        }
    }

    /**
     * Makes one request, and gives a successful answer or a 416 to `use`. What that leaves unread is not fetched.
     * @template T
     * @param {string | null} range Only one of the form `bytes=A-B` or `bytes=A-` spares CORS its preflight.
     * @param {(answer: Answer) => Promise<T>} use
     */
    async get(range, use) {
        /** @type {Request} */
        const request = { controller: new AbortController(), heard: performance.now() };
        const { signal } = request.controller;
        this.#requests.push(request);
        this.#watch(request);
        try {
            // A cache would make the ranges of one file wait for each other, and must not mix in an older file.
            const cache = range === null ? "no-cache" : "no-store";
            const coming = fetch(this.#url, { headers: range === null ? {} : { Range: range }, cache, signal });
            const response = await this.#hear(request, coming, (cause) => this.#unreached(cause));
            this.#judge(response);
            const reader = response.body?.getReader();
            return await use({
                response,
                next: async () => reader && (await this.#hear(request, reader.read(), cutShort)).value,
                endOthers: () => this.#endAllBut(request),
            });
        } finally {
            clearTimeout(request.timer);
            this.#requests.splice(this.#requests.indexOf(request), 1);
            request.controller.abort();
        }
    }

    /** @param {Request} request */
    #watch(request) {
        const left = request.heard + this.#timing.stall - performance.now();
        if (left > 0) {
            request.timer = setTimeout(() => this.#watch(request), left);
        } else {
            const message = `it timed out: the server has sent nothing for ${this.#timing.stall / 1000} s`;
            request.controller.abort(new Setback(message, STALL_COST));
        }
    }

    /** @template T @param {Request} request @param {Promise<T>} coming @param {(cause: string) => Setback} explain */
    async #hear(request, coming, explain) {
        const { signal } = request.controller;
        const part = await coming.catch((thrown) => {
            throw signal.aborted ? signal.reason : explain(messageOf(thrown));
        });
        signal.throwIfAborted();
        // Later requests may be waiting behind this one, in the browser or in the server.
        const now = performance.now();
        this.#requests.slice(this.#requests.indexOf(request)).forEach((later) => (later.heard = now));
        return part;
    }

    /** @param {Request} kept */
    #endAllBut(kept) {
        for (const { controller } of this.#requests.filter((request) => request !== kept)) {
            controller.abort(new Setback("another request has taken its place", 0));
        }
    }

    async #awaitEmbargo() {
        for (let left; (left = this.#embargo.until - performance.now()) > 0; await sleep(left)) {
            if (left > this.#timing.longestPause) {
                throw fileError(`${this.#embargo.message}, and to try again in ${Math.ceil(left / 1000)} s`);
            }
        }
    }

    /** @param {string} cause */
    #unreached(cause) {
        const message = `it could not be fetched (${cause})`;
        return this.#hasAnswered
            ? new Setback(message)
            : new Unreached(`${message}; check the address, and CORS if it is elsewhere`, NEVER_REACHED_COST);
    }

    /** @param {Response} response */
    #judge({ ok, status, headers }) {
        this.#hasAnswered = true;
        const message = `the server says ${status}`;
        if (status >= FIRST_SERVER_ERROR || PASSING_STATUSES.includes(status)) {
            const until = performance.now() + retryAfter(headers);
            this.#embargo = until > this.#embargo.until ? { until, message } : this.#embargo;
            throw new Setback(message);
        }
        if (!ok && status !== RANGE_NOT_SATISFIABLE) {
            throw new Refusal("TESS_ERROR_FILE", message);
        }
    }
}
