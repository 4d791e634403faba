// One viewer's loading and frames, away from the page's thread. It draws only while the picture can still change.
import { Engine } from "./engine.js";
import { asTesseraError } from "./error.js";

/** @import { FrameStats } from "./api.js" */
/** @import { Calls, Gestures, Looks, Notice } from "./protocol.js" */

// A longer gap between frames is a stall, across which neither the camera nor the scene should jump.
const LONGEST_STEP_SECONDS = 0.25;
const FIRST_STEP_SECONDS = 1 / 60;

// How often a view that has settled without some of its pages is asked whether it is time to try them again.
const RETRY_POLL_MILLISECONDS = 250;

// As pick_use in ../c/steering.c.
const PICK_USES = ["ask", "select", "focus"];

/** @type {Engine} */
let engine;
/** @type {OffscreenCanvas} */
let canvas;
/** @type {Looks} */
let looks;
let size = { width: 1, height: 1 };
let moves = false;
let time = 0;
let isOpen = false;
let isVisible = true;
let isDrawing = false;
let hasChanged = false;
let retryPoll = 0;

const gestures = { orbit: [0, 0], pan: [0, 0], look: [0, 0], zoom: 0, fly: [0, 0, 0], fast: false };

/** Each is run straight after a frame of its own. @type {(() => Promise<void>)[]} */
const errands = [];
/** @type {((stats: FrameStats) => void)[]} */
const awaitingSettled = [];

/** @param {Notice} notice */
function notify(notice) {
    postMessage(notice);
}

/** @param {unknown} thrown */
function fail(thrown) {
    const { code, message } = asTesseraError(thrown);
    engine.fail(code, message);
}

/** Returns whether the camera has moved. @param {number} seconds */
function takeGestures(seconds) {
    const { orbit, pan, look, zoom, fly, fast } = gestures;
    Object.assign(gestures, { orbit: [0, 0], pan: [0, 0], look: [0, 0], zoom: 0 });
    return engine.module._web_steer(...orbit, ...pan, ...look, zoom, ...fly, fast, seconds);
}

/** @param {number} seconds */
function draw(seconds) {
    if (canvas.width !== size.width || canvas.height !== size.height) {
        Object.assign(canvas, size);
        engine.module._web_resize(size.width, size.height);
    }
    const plays = moves && !looks.paused;
    time += plays ? seconds : 0;
    hasChanged = takeGestures(seconds) || plays;
    const { show, raster, lodError, preset, frozen, timesPasses } = looks;
    engine.module._web_set_looks(show, raster, lodError, preset, frozen, timesPasses);
    return engine.module._web_draw(time);
}

/** Returns whether another frame is needed. */
function report() {
    const { stats, isSettled } = engine.report();
    if (stats === null) {
        return true;
    }
    const detail = { ...stats, time };
    notify({ type: "frame", detail });
    if (!isSettled || hasChanged || errands.length > 0) {
        return true;
    }
    awaitingSettled.splice(0).forEach((resolve) => resolve(detail));
    if (stats.missingPages > 0) {
        retryPoll = setInterval(() => engine.module._web_is_settled() || wake(), RETRY_POLL_MILLISECONDS);
    }
    return false;
}

function isWanted() {
    return !engine.hasFailed && (isVisible || errands.length > 0 || awaitingSettled.length > 0);
}

async function drawUntilSettled() {
    let last = null;
    let earlierFrame = Promise.resolve(undefined);
    for (let again = true; again && isWanted(); again = report()) {
        const now = await new Promise(requestAnimationFrame);
        const seconds = last === null ? FIRST_STEP_SECONDS : Math.min((now - last) / 1000, LONGEST_STEP_SECONDS);
        last = now;
        if (!draw(seconds)) {
            return;
        }
        await errands.shift()?.();
        // A moving picture has two frames under way. A still one waits for its own, to know what that lacked.
        const frame = engine.device.queue.onSubmittedWorkDone();
        await (hasChanged ? earlierFrame : frame);
        earlierFrame = frame;
    }
}

function wake() {
    clearInterval(retryPoll);
    hasChanged = true;
    if (isOpen && !isDrawing) {
        isDrawing = true;
        drawUntilSettled()
            .catch(fail)
            .finally(() => (isDrawing = false));
    }
}

/** @template T @param {() => Promise<T>} errand @returns {Promise<T>} */
function afterFrame(errand) {
    return new Promise((resolve) => errands.push(() => errand().then(resolve)));
}

/** @param {number} fraction @param {number} side */
function pixelAt(fraction, side) {
    return Math.min(Math.floor(fraction * side), side - 1);
}

/** @param {Gestures} more */
function addGestures(more) {
    for (const drag of /** @type {const} */ (["orbit", "pan", "look"])) {
        gestures[drag] = gestures[drag].map((sum, axis) => sum + (more[drag]?.[axis] ?? 0));
    }
    gestures.zoom += more.zoom ?? 0;
    gestures.fly = more.fly ?? gestures.fly;
    gestures.fast = more.fast ?? gestures.fast;
}

/** @type {Calls} */
const calls = {
    async open(opening) {
        canvas = Object.assign(opening.canvas, size);
        engine = new Engine(opening, notify);
        const info = await engine.open(canvas.width, canvas.height);
        moves = info.moves;
        isOpen = true;
        wake();
        return info;
    },
    resize: (width, height) => void (size = { width, height }),
    setLooks: (given) => void (looks = given),
    setVisible: (given) => void (isVisible = given),
    steer: addGestures,
    seek: (seconds) => void (time = seconds),
    lookAt: (eye, target) => engine.module._web_look_at(...eye, ...target),
    frameAll: () => engine.module._web_frame_all(),
    goHome: () => engine.module._web_go_home(),
    pick: (x, y, use) =>
        afterFrame(async () => {
            const [column, row] = [pixelAt(x, canvas.width), pixelAt(y, canvas.height)];
            const picked = await engine.pick(column, row, PICK_USES.indexOf(use));
            hasChanged = true;
            return picked;
        }),
    screenshot: () => afterFrame(() => canvas.convertToBlob()),
    settled: () => new Promise((resolve) => awaitingSettled.push(resolve)),
};

addEventListener("message", async (/** @type {MessageEvent<{id: number, name: keyof Calls, args: []}>} */ event) => {
    const { id, name, args } = event.data;
    const result = /** @type {() => unknown} */ (calls[name])(...args);
    wake();
    notify({ type: "reply", id, value: await result });
});
addEventListener("unhandledrejection", (event) => {
    event.preventDefault();
    fail(event.reason);
});
