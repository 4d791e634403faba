// Drives the site and the installed package in Chromium. scripts/web_test.sh sets this up.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { gzipSync } from "node:zlib";

import { launch, openPage } from "./browser.mjs";
import { callPngLinear, turnJpeg, turnPng, turnWebp } from "./exif.mjs";
import { assertVaried, compare, decode, makeQuartersPng, makeSquares, pixelAt, QUARTERS } from "./pictures.mjs";
import { listen, serve } from "./server.mjs";

const { TESSERA_BUILD: build, TESSERA_DATA: data } = process.env;
const work = join(build, "web/test");
const installed = join(work, "project/node_modules/tessera-viewer");
const folders = { site: join(build, "web/site"), project: join(work, "project"), files: work, data };

const MOST_CORE_BYTES = 500_000;
const SIZE = { width: 240, height: 160 };
const HOSTILE = '<img src=x onerror="alert(1)">&amp;%s.glb';

// Two software drivers round and filter differently. Missing shadows, or a shift by one pixel, go beyond this.
const MOST_MEAN_DIFFERENCE = 1;
const MOST_DISTINCT_PIXELS = 0.005;

// Only against hangs.
const PATIENCE = { timeout: 20 * 60_000 };

const NO_DATA = "TESSERA_DATA lacks the real models";

const report = { differences: {} };
let browser;
let server;

function tool(...args) {
    execFileSync(join(build, "tessera"), args, { cwd: work, stdio: "pipe" });
}

before(async () => {
    tool("bake", "demo:rocks", "--count", "60", "-o", "rocks.tess");
    tool("creature", "preset:lizard", "-o", "lizard.glb");
    browser = await launch();
    server = await serve(folders);
    report.browser = `Chromium ${browser.version()}`;
});

after(async () => {
    await browser?.close();
    server?.close();
    writeFileSync(join(work, "report.json"), `${JSON.stringify(report, null, 2)}\n`);
    console.log(JSON.stringify(report, null, 2));
});

// Runs `use` on a page, which must not complain unless that matches `expected`.
async function visit(path, use, { from = server, using = browser, expected = null, prepare = null } = {}) {
    const { page, complaints } = await openPage(using, { viewport: SIZE });
    page.on("dialog", (dialog) => complaints.push("a script ran") && dialog.dismiss());
    try {
        await prepare?.(page);
        await page.goto(from.origin + path);
        await use(page, page.locator("tessera-viewer"), complaints);
    } finally {
        await page.close();
    }
    assert.deepEqual(complaints.filter((text) => !expected?.test(text)), []);
}

function load(viewer, src) {
    return viewer.evaluate((element, src) => ((element.src = src), element.settled()), src);
}

function failureOf(viewer, src) {
    const attempt = (element, src) => element.load(src).then(() => null, ({ code, message }) => ({ code, message }));
    return viewer.evaluate(attempt, src);
}

function drop(viewer, name, bytes) {
    const dispatch = (element, [name, base64]) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))], name));
        element.dispatchEvent(new DragEvent("drop", { dataTransfer, cancelable: true }));
    };
    return viewer.evaluate(dispatch, [name, Buffer.from(bytes).toString("base64")]);
}

// The statistics of the first frame from now on in which `name` differs from `earlier`'s.
function changeOf(viewer, name, earlier) {
    const wait = async (element, [name, old]) => {
        while (JSON.stringify(element.stats[name]) === old) {
            await new Promise((resolve) => element.addEventListener("tessera-frame", resolve, { once: true }));
        }
        return element.stats;
    };
    return viewer.evaluate(wait, [name, JSON.stringify(earlier[name])]);
}

function settled(viewer) {
    return viewer.evaluate((element) => element.settled());
}

// What the page really shows, once it has settled.
async function look(viewer, name) {
    await settled(viewer);
    await viewer.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
    return decode(await viewer.screenshot({ path: join(work, `${name}.png`) }));
}

async function assertLikeNative(viewer, name, ...args) {
    const picture = await look(viewer, name);
    assertVaried(picture);
    tool("render", ...args, "--size", `${picture.width}x${picture.height}`, "-o", `${name}.native.png`);
    const difference = compare(picture, decode(readFileSync(join(work, `${name}.native.png`))));
    report.differences[name] = difference;
    assert.ok(
        difference.mean <= MOST_MEAN_DIFFERENCE && difference.distinct <= MOST_DISTINCT_PIXELS,
        `${name} differs from the native picture: ${JSON.stringify(difference)}`,
    );
}

function distance(first, second) {
    return Math.hypot(...first.map((value, axis) => value - second[axis]));
}

test("the core is at most 500 KB gzipped", () => {
    const gzipped = (names) =>
        names.reduce((sum, name) => sum + gzipSync(readFileSync(join(installed, name))).length, 0);
    const code = readdirSync(installed).filter((name) => /\.(js|wasm)$/.test(name));
    report.coreBytes = gzipped(code.filter((name) => !name.startsWith("importer.")));
    report.importerBytes = gzipped(code.filter((name) => name.startsWith("importer.")));
    assert.ok(report.coreBytes <= MOST_CORE_BYTES, `it is ${report.coreBytes} bytes`);
});

test("the checks notice a worker's WebGPU warning, and a plain picture", PATIENCE, async () => {
    assert.throws(() => assertVaried({ data: new Uint8Array(400) }), /one colour/);
    const misuse = async (page, viewer, complaints) => {
        await page.evaluate(() => {
            const code = `navigator.gpu.requestAdapter().then((adapter) => adapter.requestDevice()).then((device) => {
                device.createBuffer({ size: 4, usage: 0 });
                return device.queue.onSubmittedWorkDone();
            })`;
            window.worker = new Worker(URL.createObjectURL(new Blob([code])));
        });
        while (complaints.length === 0) {
            await new Promise((resolve) => setTimeout(resolve, 50));
        }
    };
    await visit("/project/", misuse, { expected: /usage/i });
});

test("a .tess file pages in by ranges, with the core alone, and looks as it does natively", PATIENCE, () =>
    visit("/project/", async (page, viewer) => {
        server.requests.length = 0;
        const far = await load(viewer, "/files/rocks.tess");
        report.adapter = await viewer.evaluate((element) => element.info.adapter);
        assert.match(report.adapter, /\w/);
        assert.equal(await page.evaluate(() => crossOriginIsolated), false);
        await assertLikeNative(viewer, "ranges", "rocks.tess");

        const reads = server.requests.filter(({ path }) => path.endsWith(".tess"));
        const fetched = reads.reduce((sum, { size }) => sum + size, 0);
        const fileBytes = statSync(join(work, "rocks.tess")).size;
        report.paging = { fileBytes, fetched, requests: reads.length, pages: far.residentPages };
        assert.ok(far.residentPages > 0 && far.residentPages < far.pages && far.missingPages === 0);
        assert.ok(fetched < fileBytes, "all of the file was fetched");
        assert.ok(!server.requests.some(({ path }) => path.includes("importer")));

        await viewer.evaluate((element) => Object.assign(element, { show: "normal", lodError: 0 }));
        const near = await settled(viewer);
        const requests = server.requests.filter(({ path }) => path.endsWith(".tess")).length - reads.length;
        const pages = near.residentPages - far.residentPages;
        assert.ok(requests > 0 && requests < pages / 2, `${requests} requests brought ${pages} pages`);
    }),
);

// A software adapter never chooses this by itself, and most GPUs do.
test("the hardware rasteriser, and another sky, look as they do natively", PATIENCE, () =>
    visit("/project/", async (page, viewer) => {
        await viewer.evaluate((element) => Object.assign(element, { raster: "hardware", preset: "dusk" }));
        await load(viewer, "/files/rocks.tess");
        await assertLikeNative(viewer, "hardware", "rocks.tess", "--raster", "hardware", "--preset", "dusk");
        await viewer.press("i");
        await viewer.getByText("Frame", { exact: true }).waitFor();
        const { hardwareClusters, passes } = await settled(viewer);
        assert.ok(hardwareClusters > 0 && passes.some(({ milliseconds }) => milliseconds > 0));
    }),
);

test("it loads from a server without ranges, in one request", PATIENCE, async (context) => {
    const plain = await serve(folders, { ranges: false });
    context.after(plain.close);
    const use = async (page, viewer) => {
        await load(viewer, "/files/rocks.tess");
        await assertLikeNative(viewer, "no_ranges", "rocks.tess");
    };
    await visit("/project/", use, { from: plain });
    assert.equal(plain.requests.filter(({ path }) => path.endsWith(".tess")).length, 1);
});

test("pages that no longer match the file are reported, and the rest is drawn", PATIENCE, async (context) => {
    let hasChanged = false;
    const tamper = (path, bytes) => (hasChanged && path.endsWith(".tess") ? Buffer.concat([bytes, bytes]) : bytes);
    const fickle = await serve(folders, { tamper });
    context.after(fickle.close);
    const use = async (page, viewer) => {
        await viewer.evaluate((element) => (element.show = "normal"));
        await load(viewer, "/files/rocks.tess");
        hasChanged = true;
        await viewer.evaluate((element) => (element.lodError = 0));
        await viewer.getByText("has the file changed?").waitFor();
        const stats = await settled(viewer);
        assert.ok(stats.missingPages > 0 && stats.triangles > 0);
    };
    await visit("/project/", use, { from: fickle });
});

test("a 503 delays the opening, and pages that failed come by the clock alone", PATIENCE, async (context) => {
    const refusals = [503, 503];
    let isGone = false;
    const tamper = (path, bytes) => (path.endsWith(".tess") ? (refusals.shift() ?? (isGone ? 404 : bytes)) : bytes);
    const flaky = await serve(folders, { tamper });
    context.after(flaky.close);
    const use = async (page, viewer) => {
        await viewer.evaluate((element) => (element.show = "normal"));
        await load(viewer, "/files/rocks.tess");
        isGone = true;
        await viewer.evaluate((element) => (element.lodError = 0));
        const starved = await settled(viewer);
        assert.ok(starved.missingPages > 0);
        isGone = false;
        // Nothing here calls the worker, which would wake it.
        for (let stats = starved; stats.missingPages > 0; ) {
            stats = await changeOf(viewer, "missingPages", stats);
        }
        assert.ok((await settled(viewer)).triangles > starved.triangles);
    };
    await visit("/project/", use, { from: flaky, expected: /503|404/ });
});

test("another origin needs no preflight, and one that hides Content-Range is read whole", PATIENCE, async (context) => {
    for (const exposed of ["Content-Range, ETag", "ETag"]) {
        const headers = { "Access-Control-Allow-Origin": "*", "Access-Control-Expose-Headers": exposed, ETag: '"a"' };
        const other = await serve(folders, { headers });
        context.after(other.close);
        await visit("/project/", async (page, viewer) => {
            await viewer.evaluate((element) => (element.show = "normal"));
            const warnings = await warningsOf(viewer, `${other.origin}/files/rocks.tess`);
            const { residentPages, missingPages } = await settled(viewer);
            assert.ok(residentPages > 0 && missingPages === 0);
            assert.ok(other.requests.every(({ method }) => method === "GET"));
            const isHidden = exposed === "ETag";
            assert.deepEqual([warnings.length, other.requests.length === 2], [Number(isHidden), isHidden]);
        });
    }
});

// Node.js, which tests the rest of HTTP, has no CORS.
test("ranges that are compressed where CORS hides it give the right bytes", PATIENCE, async (context) => {
    const file = readFileSync(join(work, "rocks.tess")).subarray(0, 300_000);
    const packed = gzipSync(file);
    const other = await listen(({ url, headers }, response) => {
        const [start, last] = headers.range?.match(/\d+/g).map(Number) ?? [];
        const all = url === "/stored" ? packed : file;
        const part = all.subarray(start, (last ?? Infinity) + 1);
        const body = url === "/stored" ? part : gzipSync(part);
        response.writeHead(headers.range ? 206 : 200, {
            "Access-Control-Allow-Origin": "*",
            "Access-Control-Expose-Headers": "Content-Range",
            "Content-Encoding": "gzip",
            "Content-Length": body.length,
            ...(headers.range && { "Content-Range": `bytes ${start}-${start + part.length - 1}/${all.length}` }),
        });
        response.end(body);
    });
    context.after(other.close);
    const read = async (url) => {
        const bytes = await (await import("/site/source.js")).openUrl(url, () => {}, () => {});
        return [bytes.size, ...(await bytes.read(200_000, 100))];
    };
    const use = async (page) => {
        for (const path of ["/stored", "/each"]) {
            const expected = [file.length, ...file.subarray(200_000, 200_100)];
            assert.deepEqual(await page.evaluate(read, other.origin + path), expected);
        }
    };
    await visit("/project/", use, { expected: /ERR_CONTENT_DECODING_FAILED/ });
});

test("the pointer and the keys steer, pick and switch", PATIENCE, () =>
    visit("/project/", async (page, viewer) => {
        await viewer.press("3");
        await drop(viewer, "rocks.tess", readFileSync(join(work, "rocks.tess")));
        const first = await settled(viewer);
        // From above, because this view has a black background.
        await viewer.evaluate((element) => element.lookAt([0, 60, 30], [0, 0, 0]));
        const options = ["--show", "normal", "--eye", "0,60,30", "--target", "0,0,0"];
        await assertLikeNative(viewer, "normals", "rocks.tess", ...options);
        await viewer.press("Home");
        await settled(viewer);
        const reach = distance(first.eye, first.target);
        const drag = async (button) => {
            await page.mouse.move(120, 80);
            await page.mouse.down({ button });
            await page.mouse.move(140, 85);
            await page.mouse.up({ button });
            return settled(viewer);
        };

        const orbited = await drag("left");
        assert.ok(distance(orbited.target, first.target) < reach / 1000);
        assert.ok(distance(orbited.eye, first.eye) > reach / 10);
        const looked = await drag("right");
        assert.ok(distance(looked.eye, orbited.eye) < reach / 1000 && distance(looked.target, first.target) > 0);
        const panned = await drag("middle");
        assert.ok(distance(panned.eye, looked.eye) > reach / 100);
        await page.mouse.wheel(0, -400);
        const zoomed = await changeOf(viewer, "eye", panned);
        assert.ok(Math.abs(distance(zoomed.eye, zoomed.target) / reach - 0.5) < 0.01);
        await page.keyboard.down("e");
        assert.ok((await changeOf(viewer, "eye", zoomed)).eye[1] > zoomed.eye[1]);
        await page.keyboard.up("e");
        await viewer.press("Home");
        assert.ok(distance((await settled(viewer)).eye, first.eye) < reach / 1000);

        await page.mouse.click(120, 80);
        await viewer.getByText(/^Instance \d+ at /).waitFor();
        assert.equal(await viewer.evaluate((element) => element.pick(0, 0)), null);
        await viewer.press("-");
        const coarse = await settled(viewer);
        assert.ok(coarse.lodError === 2 && coarse.triangles < first.triangles);

        await viewer.press("c");
        await settled(viewer);
        await viewer.evaluate((element, { eye, target }) => element.lookAt(eye.map((part) => 8 * part), target), first);
        assert.equal((await settled(viewer)).triangles, coarse.triangles);
        await viewer.press("c");
        assert.ok((await settled(viewer)).triangles < coarse.triangles);

        await viewer.press("i");
        await viewer.getByText("Triangles drawn").waitFor();
        await viewer.press("h");
        await viewer.getByText("Look around").waitFor();
        await page.setViewportSize({ width: 201, height: 133 });
        assert.equal((await changeOf(viewer, "width", first)).height, 133);
        const [download] = await Promise.all([page.waitForEvent("download"), viewer.press("F2")]);
        assert.equal(decode(readFileSync(await download.path())).width, 201);
    }),
);

test("a dropped .glb plays its clip, and its name stays text", PATIENCE, () =>
    visit("/project/", async (page, viewer) => {
        await drop(viewer, HOSTILE, readFileSync(join(work, "lizard.glb")));
        await viewer.evaluate((element) => element.seek(0.25));
        await assertLikeNative(viewer, "lizard", "lizard.glb", "--clip", "0", "--time", "0.25");
        assert.equal(await viewer.evaluate((element) => element.info.name), HOSTILE);
        const paused = await settled(viewer);
        await viewer.press(" ");
        assert.ok((await changeOf(viewer, "time", paused)).time > paused.time);
    }),
);

// As the browser's own encoder writes it, with a colour profile.
async function encodeQuarters(page, type, colorSpace) {
    const encode = ([type, colorSpace, colours]) => {
        const canvas = Object.assign(document.createElement("canvas"), { width: 64, height: 32 });
        const context = canvas.getContext("2d", { colorSpace });
        colours.forEach((colour, quarter) => {
            context.fillStyle = `color(${colorSpace} ${colour.map((value) => value / 255).join(" ")})`;
            context.fillRect(32 * (quarter % 2), 16 * (quarter >> 1), 32, 16);
        });
        return canvas.toDataURL(type, 1).split(",")[1];
    };
    return Buffer.from(await page.evaluate(encode, [type, colorSpace, QUARTERS]), "base64");
}

test("images are taken as stored, whatever their size or metadata, and a damaged one is named", PATIENCE, () =>
    visit("/project/", async (page, viewer) => {
        const images = {
            plain: makeQuartersPng(),
            "16 bits": makeQuartersPng(16, 16, 16),
            "turned and linear PNG": callPngLinear(turnPng(makeQuartersPng(32, 16))),
            "turned JPEG": turnJpeg(await encodeQuarters(page, "image/jpeg", "display-p3")),
            "turned WebP": turnWebp(await encodeQuarters(page, "image/webp", "display-p3")),
            "wider than the device's textures": makeQuartersPng(8400, 600),
            "taller than the renderer's": makeQuartersPng(1200, 16400),
            "of several tiles": makeQuartersPng(2100, 2060),
        };
        writeFileSync(join(work, "squares.gltf"), makeSquares(Object.values(images)));
        await viewer.evaluate((element) => (element.show = "albedo"));
        await load(viewer, "/files/squares.gltf");
        await viewer.evaluate((element) => element.lookAt([3, -1, 6.5], [3, -1, 0]));
        await assertLikeNative(viewer, "squares", "squares.gltf", "--show", "albedo", "--eye", "3,-1,6.5", "--target",
            "3,-1,0");
        const picture = decode(readFileSync(join(work, "squares.png")));
        const { position } = await viewer.evaluate((element, { width }) => element.pick(width / 2, 50), SIZE);
        const scale = (SIZE.height / 2 - 50.5) / (position[1] + 1);
        Object.keys(images).forEach((name, index) =>
            QUARTERS.forEach((expected, quarter) => {
                const [x, y] = [2 * (index % 4) + (quarter % 2) - 3.5, 2 * (index >> 2) + (quarter >> 1) - 1.5];
                const colour = pixelAt(picture, SIZE.width / 2 + scale * x, SIZE.height / 2 + scale * y);
                assert.ok(distance(colour, expected) <= 3, `${name}: ${colour} is not ${expected}`);
            }),
        );

        await drop(viewer, "squares.gltf", makeSquares([Buffer.from("\x89PNG is cut short", "latin1")]));
        await viewer.getByText("<img src=x onerror=alert(1)>' is left out").waitFor({ state: "attached" });
        assert.equal(await viewer.locator("img").count(), 0);
    }),
);

// Gives the warnings of a load. `source` is a URL, or the names and contents of files.
function warningsOf(viewer, source) {
    const attempt = async (element, source) => {
        const warnings = [];
        element.addEventListener("tessera-warning", ({ detail }) => warnings.push(detail));
        const asFile = ([name, bytes]) => new File([new Uint8Array(bytes)], name);
        await element.load(typeof source === "string" ? source : source.map(asFile));
        return warnings;
    };
    return viewer.evaluate(attempt, source);
}

test("a model's other files are found as the tool finds them, and no further", PATIENCE, () => {
    const names = ["maps/a%20%231.png", "C:/Users/me/b.png", "../textures/c.png", "../../secret.png"];
    const model = JSON.parse(makeSquares(names));
    const files = {
        "ship/source/ship.bin": Buffer.from(model.buffers[0].uri.split(",")[1], "base64"),
        "ship/source/ship.gltf": Buffer.from(JSON.stringify(model).replace(model.buffers[0].uri, "ship.bin")),
        "ship/source/maps/a #1.png": makeQuartersPng(),
        "ship/source/b.png": makeQuartersPng(32, 32),
        "ship/textures/c.png": makeQuartersPng(64, 64),
    };
    for (const [name, bytes] of Object.entries({ ...files, "secret.png": makeQuartersPng() })) {
        mkdirSync(join(work, name, ".."), { recursive: true });
        writeFileSync(join(work, name), bytes);
    }
    const listed = (rename) => Object.entries(files).map(([name, bytes]) => [rename(name), [...bytes]]);
    const sources = {
        url: "/files/ship/source/ship.gltf",
        folder: listed((name) => name),
        picked: listed((name) => name.split("/").at(-1)),
    };
    const use = async (page, viewer) => {
        server.requests.length = 0;
        for (const [way, source] of Object.entries(sources)) {
            const warnings = await warningsOf(viewer, source);
            assert.ok(warnings.length === 1 && warnings[0].includes("secret.png"), `${way}: ${warnings}`);
        }
        await assertLikeNative(viewer, "ship", "ship/source/ship.gltf");
        const asked = server.requests.map(({ path }) => path).filter((path) => path.startsWith("/files/"));
        assert.deepEqual(asked.filter((path) => !path.startsWith("/files/ship/")), []);
        assert.equal(new Set(asked).size, asked.length);

        tool("bake", "ship/source/ship.gltf", "--accept-loss", "-o", "ship.tess");
        assert.match((await warningsOf(viewer, "/files/ship.tess")).join(), /^when it was baked, .*secret\.png/);
    };
    return visit("/project/", use, { expected: /404/ });
});

const REAL_MODELS = {
    helmet: "gltf/DamagedHelmet.glb",
    ktx2: "gltf/Duck-ktx2.glb",
    obj: "faults/mtl_silent_drops/blender.obj",
    tga: "images/tga.obj",
    z_up: "faults/z_up/tower.stl",
    morph: "more/AnimatedMorphCube.glb",
    clips: "faults/clip_per_object/a.gltf",
    metered: "faults/blender_lights/a.gltf",
};
for (const [name, path] of Object.entries(REAL_MODELS)) {
    test(`${path} looks as it does natively`, { ...PATIENCE, skip: !existsSync(join(data, path)) && NO_DATA }, () =>
        visit("/project/", async (page, viewer) => {
            assert.deepEqual(await warningsOf(viewer, `/data/${path}`), []);
            await viewer.evaluate((element) => element.seek(0.75));
            await assertLikeNative(viewer, name, join(data, path), "--time", "0.75");
        }),
    );
}

test("bad sources fail with their cause", PATIENCE, async () => {
    writeFileSync(join(work, "short.tess"), readFileSync(join(work, "rocks.tess")).subarray(0, 100_000));
    const use = async (page, viewer) => {
        assert.deepEqual(await failureOf(viewer, "/files/none.tess"), {
            code: "TESS_ERROR_FILE",
            message: "none.tess: the server says 404",
        });
        assert.equal((await failureOf(viewer, "/files/short.tess")).code, "TESS_ERROR_MALFORMED");
        assert.match((await failureOf(viewer, "demo:rocks")).message, /not of this package/);
        const race = async (element) => {
            const outcomes = await Promise.allSettled([element.load("/files/rocks.tess"), element.load("/files/none")]);
            return outcomes.map(({ reason }) => reason.code);
        };
        assert.deepEqual(await viewer.evaluate(race), ["TESS_ERROR_CANCELLED", "TESS_ERROR_FILE"]);

        await drop(viewer, HOSTILE, "");
        await viewer.getByText(`${HOSTILE}: the file is empty`).waitFor();
        assert.equal(await viewer.locator("img").count(), 0);
    };
    await visit("/project/", use, { expected: /404/ });
});

// The site keeps its bars, and the picture has SIZE between them.
async function fitSite(page) {
    const style = `tessera-viewer { flex: none; width: ${SIZE.width}px; height: ${SIZE.height}px }
        header { height: 40px }`;
    await page.setViewportSize({ width: 900, height: 300 });
    await page.route("**/site.css", async (route) =>
        route.fulfill({ contentType: "text/css", body: readFileSync(join(folders.site, "site.css"), "utf8") + style }),
    );
    await page.addInitScript(() => addEventListener("tessera-progress", ({ target }) => (target.paused = true)));
}

for (const [demo, count] of Object.entries({ rocks: 60, city: 16, island: 200, herd: 40 })) {
    test(`the site shows ${demo} as the tool does`, PATIENCE, async () => {
        const use = async (page, viewer) => {
            await assertLikeNative(viewer, demo, `demo:${demo}`, "--count", String(count));
            assert.equal(await page.locator("nav [aria-current=true]").getAttribute("href"), `?demo=${demo}`);
            assert.ok((await page.locator("#summary").textContent()).includes(`demo:${demo}`));
        };
        await visit(`/site/?demo=${demo}&count=${count}`, use, { prepare: fitSite });
    });
}

test("the site opens a chosen file, and shows its name and the address as text", PATIENCE, async () => {
    const use = async (page, viewer) => {
        await viewer.getByText("unknown demo '%3Cimg").or(viewer.getByText("unknown demo '<img")).waitFor();
        await page.getByRole("button", { name: "Clusters" }).click();
        const files = [
            { name: "a.png", mimeType: "image/png", buffer: makeQuartersPng() },
            { name: HOSTILE, mimeType: "model/gltf+json", buffer: Buffer.from(makeSquares(["a.png"])) },
        ];
        await page.locator("input").setInputFiles(files);
        await page.locator("#summary").getByText(HOSTILE).waitFor();
        assert.equal(await page.locator("img").count(), 1, "there is more than the logo");
    };
    await visit(`/site/?demo=${encodeURIComponent("<img src=x>")}`, use, { prepare: fitSite });
});

test("without WebGPU the page says so and draws nothing", PATIENCE, async (context) => {
    const use = async (page, viewer) => {
        await viewer.getByText("WebGPU is not available").waitFor();
        assert.equal(await page.locator("canvas").count(), 0);
    };
    await visit("/site/", use, { prepare: (page) => page.addInitScript(() => delete Navigator.prototype.gpu) });

    // This one has the API but no adapter, and logs that by itself.
    const bare = await launch({ webgpu: false });
    context.after(() => bare.close());
    await visit("/site/", use, { using: bare, expected: /No available adapters|WebGPU is experimental/ });
});
