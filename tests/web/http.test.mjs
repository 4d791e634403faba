// Reading a file from servers that misbehave, or only use their rights. It needs no browser and no build.
import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import { coalesce, openUrl } from "../../web/src/source.js";
import { listen } from "./server.mjs";

const KIB = 1024;

// The stall is long enough for a busy machine. Only the tests of stalls wait for one, and they take a shorter.
const QUICK = { firstPause: 2, longestPause: 5000, stall: 60_000 };
const HASTY = { ...QUICK, stall: 600 };

// Text that can be compressed, in which no place looks like another.
function makeFile(size, first = 0) {
    return Buffer.from(Array.from({ length: size / 8 }, (_, line) => `${first + line}\n`.padStart(8)).join(""));
}

const FILE = makeFile(1024 * KIB);
const OTHER_FILE = makeFile(1024 * KIB, 1);

// Too far apart to share a request.
const PLACES = Array.from({ length: 10 }, (_, index) => (100 + 90 * index) * KIB);
const READ_BYTES = 16 * KIB;

const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

// An answer is its status, its headers and its body.
function whole(file = FILE, headers = {}) {
    return [200, { "Content-Length": file.length, ...headers }, file];
}

function partial(range, file = FILE, headers = {}) {
    if (range === null) {
        return whole(file, headers);
    }
    const body = file.subarray(range.start, range.end);
    const place = body.length > 0 ? `${range.start}-${range.start + body.length - 1}` : "*";
    const stated = { "Content-Length": body.length, "Content-Range": `bytes ${place}/${file.length}`, ...headers };
    return [body.length > 0 ? 206 : 416, Object.fromEntries(Object.entries(stated).filter(([, is]) => is)), body];
}

function cut(response, [status, headers, body], bytes) {
    response.writeHead(status, headers).write(body.subarray(0, bytes), () => response.socket.end());
}

// `answer` gets each request's range, its number from zero and its response. It gives an answer, unless it writes one.
async function mock(context, answer, timing = QUICK) {
    const requests = [];
    const warnings = [];
    const fractions = [];
    const server = await listen(async (request, response) => {
        const [, first, last] = /^bytes=(\d+)-(\d*)$/.exec(request.headers.range ?? "") ?? [];
        const range = first ? { start: Number(first), end: last ? Number(last) + 1 : Infinity } : null;
        const seen = { range, time: performance.now(), headers: request.headers, bytes: 0 };
        const given = await answer(range, requests.push(seen) - 1, response);
        if (Array.isArray(given)) {
            seen.bytes = given[2]?.length ?? 0;
            response.writeHead(given[0], given[1]).end(given[2]);
        }
    });
    context.after(server.close);
    const into = (list) => (item) => list.push(item);
    const open = () => openUrl(`${server.origin}/file`, into(fractions), into(warnings), timing);
    return { open, requests, warnings, fractions };
}

async function assertReads(bytes, place, size = READ_BYTES) {
    assert.ok(FILE.subarray(place, place + size).equals(await bytes.read(place, size)), `wrong bytes at ${place}`);
}

async function assertReadsAll(bytes) {
    assert.equal(bytes.size, FILE.length);
    for (const place of [0, 60 * KIB, ...PLACES, FILE.length - READ_BYTES]) {
        await assertReads(bytes, place);
    }
}

const failure = (message) => ({ name: "TesseraError", code: "TESS_ERROR_FILE", message });

test("neighbouring reads share a request, and distant ones do not", () => {
    const reads = [[5_000_000, 10], [100, 50], [0, 100], [1000, 24]].map(([offset, size]) => ({ offset, size }));
    const runs = coalesce(reads).map(({ start, end, reads }) => [start, end, reads.length]);
    assert.deepEqual(runs, [[0, 1024, 3], [5_000_000, 5_000_010, 1]]);
});

test("a good server sends only what is read, and gets no header that needs a preflight", async (context) => {
    const server = await mock(context, (range) => partial(range, FILE, { ETag: '"a"' }));
    const bytes = await server.open();
    await Promise.all([0, ...PLACES].map((place) => assertReads(bytes, place)));
    assert.deepEqual(server.requests.map(({ bytes }) => bytes), [64 * KIB, ...PLACES.map(() => READ_BYTES)]);
    assert.ok(server.requests.every(({ headers }) => !Object.keys(headers).some((name) => name.startsWith("if-"))));
    assert.ok(FILE.equals(await bytes.whole()));
    assert.deepEqual([server.warnings, server.fractions.at(-1)], [[], 1]);
});

test("a small file takes one request, and an empty one opens", async (context) => {
    for (const size of [0, 800, 64 * KIB]) {
        const server = await mock(context, (range) => partial(range, makeFile(size)));
        const bytes = await server.open();
        assert.ok(bytes.size === size && makeFile(size).equals(await bytes.whole()));
        assert.deepEqual([server.requests.length, server.warnings], [1, []]);
    }
});

test("a server without ranges sends the file once", async (context) => {
    const server = await mock(context, () => whole());
    const bytes = await server.open();
    await assertReadsAll(bytes);
    assert.ok(FILE.equals(await bytes.whole()));
    assert.equal(server.requests.length, 1);
});

test("a 200 after a 206 serves every later range", async (context) => {
    const server = await mock(context, (range, number) => (number === 0 ? partial(range) : whole()));
    await assertReadsAll(await server.open());
    assert.equal(server.requests.length, 2);
});

test("of several 200s under way, one is read and the others are ended", async (context) => {
    const closings = [];
    let resolve;
    const allAsked = new Promise((given) => (resolve = given));
    const server = await mock(context, async (range, number, response) => {
        if (number === 0) {
            return partial(range);
        }
        if (number === PLACES.length) {
            resolve();
        }
        await allAsked;
        if (number > 1) {
            closings.push(new Promise((closed) => response.on("close", closed)));
            return null;
        }
        return whole();
    });
    const bytes = await server.open();
    await Promise.all(PLACES.map((place) => assertReads(bytes, place)));
    assert.equal((await Promise.all(closings)).length, PLACES.length - 1);
    assert.equal(server.requests.length, 1 + PLACES.length);
});

const USABLE_RANGES = {
    shorter: ({ start, end }) => partial({ start, end: Math.min(end, start + 5000) }),
    "widened to blocks": ({ start, end }) => partial({ start: start - (start % 7000), end: end + 7000 - (end % 7000) }),
    "earlier and shorter": ({ start }) => partial({ start: Math.max(start - 100, 0), end: start + 9000 }),
    "to the end": ({ start, end }) => partial({ start, end: start === 0 ? end : Infinity }),
    chunked: (range) => partial(range, FILE, { "Content-Length": null }),
    "later of unknown total": (range) => {
        const [status, headers, body] = partial(range);
        const unknown = headers["Content-Range"].replace(/\d+$/, "*");
        return [status, range.start === 0 ? headers : { ...headers, "Content-Range": unknown }, body];
    },
    "given as a 200": (range) => partial(range).with(0, 200),
};
for (const [kind, answer] of Object.entries(USABLE_RANGES)) {
    test(`ranges that are ${kind} are used`, async (context) => {
        const server = await mock(context, answer);
        await assertReadsAll(await server.open());
        assert.ok(server.requests.every(({ range }) => range !== null));
        assert.deepEqual(server.warnings, []);
    });
}

function compressed(range, isStated) {
    const [status, headers, body] = partial(range);
    const packed = gzipSync(body);
    // Node.js has no CORS. A body that is longer than it says stands for one whose Content-Encoding is hidden.
    if (!isStated) {
        return [status, { "Content-Range": headers["Content-Range"] }, Buffer.concat([body, body])];
    }
    return [status, { ...headers, "Content-Encoding": "gzip", "Content-Length": packed.length }, packed];
}

const USELESS_RANGES = {
    "without Content-Range": [(range) => partial(range, FILE, { "Content-Range": null }), /Access-Control-Expose/],
    "of unknown total": [(range) => partial(range, FILE, { "Content-Range": `bytes 0-${range.end - 1}/*` })],
    "from elsewhere": [(range) => partial(range.start === 0 ? range : { start: range.start + 9, end: range.end })],
    refused: [() => [416, {}]],
    "refused later": [(range) => partial(range.start === 0 ? range : { start: FILE.length, end: Infinity })],
    "of the compressed file": [(range) => partial(range, gzipSync(FILE), { "Content-Encoding": "gzip" })],
    "each compressed": [(range) => compressed(range, true)],
    "longer than they say": [(range) => compressed(range, false)],
};
for (const [kind, [answer, warning = /whole file/]] of Object.entries(USELESS_RANGES)) {
    test(`ranges that are ${kind} give way to one download`, async (context) => {
        const server = await mock(context, (range) => (range === null ? whole() : answer(range)));
        await assertReadsAll(await server.open());
        assert.equal(server.requests.findIndex(({ range }) => range === null), server.requests.length - 1);
        assert.equal(server.warnings.length, 1);
        assert.match(server.warnings[0], warning);
    });
}

test("a whole file that comes compressed, under another tag, is the same file", async (context) => {
    const packed = (tag) => whole(gzipSync(FILE), { "Content-Encoding": "gzip", ETag: tag });
    for (const later of [packed('"z"'), whole(FILE, { ETag: 'W/"a"' }), whole(FILE, { ETag: '"a-gzip"' })]) {
        const server = await mock(context, (range, number) => (number ? later : partial(range, FILE, { ETag: '"a"' })));
        await assertReadsAll(await server.open());
    }
});

test("redirects are followed anew each time, as their targets may expire", async (context) => {
    const server = await mock(context, (range, number, { req }) => {
        if (req.url === "/file") {
            return [302, { Location: `/signed/${number + 1}` }];
        }
        return req.url === `/signed/${number}` ? partial(range) : [403, {}];
    });
    await assertReadsAll(await server.open());
    assert.ok(server.requests.every(({ range }) => range !== null));
});

for (const status of [408, 429, 500, 502, 503, 504, "a broken connection"]) {
    test(`opening and reading outlast ${status}`, async (context) => {
        const server = await mock(context, (range, number, { socket }) => {
            if (number % 3 === 2) {
                return partial(range);
            }
            return Number.isInteger(status) ? [status, {}] : socket.destroy();
        });
        const bytes = await server.open();
        await assertReads(bytes, PLACES[0]);
        assert.ok(FILE.equals(await bytes.whole()));
        assert.equal(server.requests.length, 9);
    });
}

test("pauses grow, the attempts end with the cause, and a later read starts afresh", async (context) => {
    let isDown = false;
    const server = await mock(context, (range) => (isDown ? [503, {}] : partial(range)), { ...QUICK, firstPause: 10 });
    const bytes = await server.open();
    isDown = true;
    await assert.rejects(bytes.read(PLACES[0], 1), failure("the server says 503"));
    const times = server.requests.slice(1).map(({ time }) => time);
    assert.equal(times.length, 7);
    times.slice(1).forEach((time, index) => assert.ok(time - times[index] >= 7 * 2 ** index - 1));
    isDown = false;
    await assertReads(bytes, PLACES[0]);
});

test("what another attempt cannot mend fails at once", async (context) => {
    for (const status of [400, 401, 403, 404, 410]) {
        const server = await mock(context, () => [status, {}]);
        await assert.rejects(server.open(), failure(`the server says ${status}`));
        assert.equal(server.requests.length, 1);
    }
});

test("a server that never answers is given up sooner, with a hint", async (context) => {
    const server = await mock(context, (range, number, { socket }) => socket.destroy());
    await assert.rejects(server.open(), failure(/could not be fetched.*CORS/));
    assert.equal(server.requests.map(({ range }) => (range ? "r" : "w")).join(""), "rrrrwwww");
});

test("ranges outlast a server that is late to start", async (context) => {
    const server = await mock(context, (range, number, { socket }) => (number < 5 ? socket.destroy() : partial(range)));
    await assertReads(await server.open(), PLACES[0]);
    assert.deepEqual([server.warnings, server.requests.at(-1).bytes], [[], READ_BYTES]);
});

test("a server whose ranges the browser refuses is read whole", async (context) => {
    const server = await mock(context, (range, number, { socket }) => (range ? socket.destroy() : whole()));
    await assertReadsAll(await server.open());
    assert.deepEqual([server.warnings.length, server.requests.filter(({ range }) => !range).length], [1, 1]);
});

test("Retry-After holds back every request, as seconds or as a date on the server's clock", async (context) => {
    const dated = { Date: "Mon, 01 Jan 2001 00:00:00 GMT", "Retry-After": "Mon, 01 Jan 2001 00:00:01 GMT" };
    const check = async (headers) => {
        const server = await mock(context, (range, number) => (number === 1 ? [429, headers] : partial(range)));
        const bytes = await server.open();
        await assertReads(bytes, PLACES[0]);
        assert.ok(server.requests[2].time - server.requests[1].time >= 990);
    };
    await Promise.all([{ "Retry-After": "1" }, dated].map(check));

    const server = await mock(context, (range, number) => (number ? [503, { "Retry-After": "3600" }] : partial(range)));
    const bytes = await server.open();
    for (const place of PLACES) {
        await assert.rejects(bytes.read(place, 1), failure(/says 503, and to try again in 3\d\d\d s/));
    }
    assert.equal(server.requests.length, 2);
});

test("bodies that are cut short go on where they broke, however often", async (context) => {
    const server = await mock(context, async (range, number, response) => {
        const [status, headers, body] = partial(range);
        // A reader loses what it has not yet taken when the connection breaks.
        response.writeHead(status, headers).write(body.subarray(0, 40 * KIB));
        await sleep(15);
        return body.length > 40 * KIB ? response.destroy() : response.end();
    });
    const bytes = await server.open();
    await assertReads(bytes, PLACES[0], 500 * KIB);
    assert.ok(FILE.equals(await bytes.whole()));
    assert.ok(server.requests.length < 2 * (2 + 13 + 26));
});

test("a download without ranges starts again, and ends if it never gets further", async (context) => {
    const once = await mock(context, (range, number, response) => (number ? whole() : cut(response, whole(), 9000)));
    await assertReadsAll(await once.open());
    const always = await mock(context, (range, number, response) => cut(response, whole(), 9000));
    await assert.rejects(always.open(), failure(/cut short/));
});

test("a download that ends early, with no length to show it, is not taken for the file", async (context) => {
    const early = [200, {}, FILE.subarray(0, 300 * KIB)];
    const server = await mock(context, (range, number) => (number === 1 ? early : partial(range)));
    await assertReadsAll(await server.open());
    assert.deepEqual(server.requests.slice(2).map(({ range }) => range.start), [300 * KIB]);
});

test("ranges that never bring a byte end in an error", async (context) => {
    const empty = (range) => partial(range, FILE, { "Content-Length": null }).with(2, "");
    const server = await mock(context, (range, number) => (number ? empty(range) : partial(range)));
    await assert.rejects((await server.open()).read(PLACES[0], 1), failure(/cut short/));
});

test("time-outs", { concurrency: true }, async (context) => {
    const cases = {
        "a stall before the headers, or within the body, is ended and tried again": async (context) => {
            const stall = (range, number, response) => {
                const [status, headers, body] = partial(range);
                if (number === 1) {
                    response.writeHead(status, headers).write(body.subarray(0, 1000));
                }
                return number > 1 ? partial(range) : null;
            };
            const server = await mock(context, stall, HASTY);
            await assertReadsAll(await server.open());
            assert.equal(server.requests[2].range.start, 1000);
        },
        "a server that stays silent ends in an error": async (context) => {
            const server = await mock(context, () => null, HASTY);
            await assert.rejects(server.open(), failure(/timed out/));
            assert.equal(server.requests.length, 3);
        },
        "a slow download lives, and so does a request that waits behind it": async (context) => {
            let turn = Promise.resolve();
            const trickle = async (response, [status, headers, body]) => {
                response.writeHead(status, headers);
                for (let at = 0; at < body.length; at += 500) {
                    response.write(body.subarray(at, at + 500));
                    await sleep(HASTY.stall / 15);
                }
                response.end();
            };
            const inTurn = (range, number, response) =>
                number === 1 ? (turn = trickle(response, partial(range))) : turn.then(() => partial(range));
            const server = await mock(context, inTurn, HASTY);
            const bytes = await server.open();
            const slow = assertReads(bytes, PLACES[0]);
            await sleep(HASTY.stall / 4);
            await Promise.all([slow, assertReads(bytes, PLACES[1])]);
            assert.equal(server.requests.length, 3);
        },
    };
    await Promise.all(Object.entries(cases).map(([name, run]) => context.test(name, run)));
});

const MONDAY = "Mon, 01 Jan 2001 00:00:00 GMT";
const TUESDAY = "Tue, 02 Jan 2001 00:00:00 GMT";

// What differs, the headers at first, and the later answer.
const CHANGES = [
    ["ETag", { ETag: '"a"' }, (range) => partial(range, OTHER_FILE, { ETag: '"b"' })],
    ["ETag", { ETag: 'W/"a"' }, () => whole(OTHER_FILE, { ETag: 'W/"b"' })],
    ["Last-Modified", { "Last-Modified": MONDAY }, (range) => partial(range, OTHER_FILE, { "Last-Modified": TUESDAY })],
    ["size", {}, (range) => partial(range, makeFile(2048 * KIB))],
    ["size", {}, (range) => partial(range, makeFile(KIB))],
    ["size", {}, () => whole(makeFile(512 * KIB))],
    ["content", {}, () => whole(OTHER_FILE)],
];

test("a file that has changed is an error, and is not asked for again", async (context) => {
    for (const [what, headers, later] of CHANGES) {
        const server = await mock(context, (range, number) => (number ? later(range) : partial(range, FILE, headers)));
        const bytes = await server.open();
        for (const place of PLACES) {
            await assert.rejects(bytes.read(place, 1), failure(new RegExp(`its ${what} .*has the file changed`)));
        }
        assert.equal(server.requests.length, 2);
    }
});

test("a download does not go on with another file", async (context) => {
    const server = await mock(context, (range, number, response) =>
        number ? partial(range, OTHER_FILE, { ETag: '"b"' }) : cut(response, whole(FILE, { ETag: '"a"' }), 9000),
    );
    await assert.rejects(server.open(), failure(/ETag/));
});

test("an equal ETag outweighs the date, and a file that is read whole may come from any replica", async (context) => {
    const dates = await mock(context, (range, number) =>
        partial(range, FILE, { ETag: '"a"', "Last-Modified": number ? TUESDAY : MONDAY }),
    );
    await assertReadsAll(await dates.open());
    const replicas = await mock(context, (range, number) => partial(range, FILE, { ETag: `"${number}"` }));
    assert.ok(FILE.equals(await (await replicas.open()).whole()));
});
