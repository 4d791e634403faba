// Turns the pointer, the wheel and the keys that fly into gestures, as the native viewer does.

/** @import { Gestures } from "./protocol.js" */

// A press that moves further than this, in CSS pixels, is a drag and no click.
const CLICK_SLACK = 4;

// As TESS_ZOOM_NOTCHES_TO_HALVE.
const NOTCHES_TO_HALVE = 4;

// For a wheel that reports pixels, lines or pages. A touchpad's pinch comes as a much finer wheel, with Ctrl.
const UNITS_A_NOTCH = [100, 3, 1];
const PINCH_UNITS_A_NOTCH = 20;

/** To the right, upwards and forward. @type {Record<string, number[]>} */
const FLIGHT = {
    KeyW: [0, 0, 1], KeyA: [-1, 0, 0], KeyS: [0, 0, -1], KeyD: [1, 0, 0], KeyQ: [0, -1, 0], KeyE: [0, 1, 0],
    ArrowUp: [0, 0, 1], ArrowLeft: [-1, 0, 0], ArrowDown: [0, 0, -1], ArrowRight: [1, 0, 0],
};

/** @param {PointerEvent} event */
function dragOf(event) {
    if (event.buttons & 2) {
        return "look";
    }
    return event.buttons & 4 || event.shiftKey ? "pan" : "orbit";
}

/**
 * @param {HTMLElement} surface
 * @param {(gestures: Gestures) => void} steer
 * @param {(x: number, y: number, use: "select" | "focus") => void} pick
 */
export function followPointer(surface, steer, pick) {
    /** @type {Map<number, {x: number, y: number}>} */
    const pressed = new Map();
    let travel = 0;

    surface.addEventListener("pointerdown", (event) => {
        surface.setPointerCapture(event.pointerId);
        pressed.set(event.pointerId, { x: event.clientX, y: event.clientY });
        travel = pressed.size > 1 ? Infinity : 0;
    });
    surface.addEventListener("lostpointercapture", (event) => pressed.delete(event.pointerId));
    surface.addEventListener("pointermove", (event) => {
        const from = pressed.get(event.pointerId);
        if (!from) {
            return;
        }
        const to = { x: event.clientX, y: event.clientY };
        const other = [...pressed.values()].find((point) => point !== from);
        pressed.set(event.pointerId, to);
        travel += Math.hypot(to.x - from.x, to.y - from.y);
        const drag = [to.x - from.x, to.y - from.y].map((pixels) => pixels / surface.clientHeight);
        if (other) {
            const spread = Math.hypot(to.x - other.x, to.y - other.y) / Math.hypot(from.x - other.x, from.y - other.y);
            steer({ pan: drag.map((part) => part / 2), zoom: NOTCHES_TO_HALVE * Math.log2(spread) });
        } else if (travel > CLICK_SLACK) {
            steer({ [dragOf(event)]: drag });
        }
    });
    surface.addEventListener("click", (event) => {
        if (travel <= CLICK_SLACK) {
            pick(event.offsetX, event.offsetY, event.detail === 2 ? "focus" : "select");
        }
    });
    surface.addEventListener("contextmenu", (event) => event.preventDefault());
    const onWheel = (/** @type {WheelEvent} */ event) => {
        event.preventDefault();
        steer({ zoom: -event.deltaY / (event.ctrlKey ? PINCH_UNITS_A_NOTCH : UNITS_A_NOTCH[event.deltaMode]) });
    };
    surface.addEventListener("wheel", onWheel, { passive: false });
}

/**
 * @param {HTMLElement} element
 * @param {(gestures: Gestures) => void} steer
 * @param {(event: KeyboardEvent) => boolean} press Takes the other keys, and returns whether it has used one.
 */
export function followKeys(element, steer, press) {
    /** @type {Set<string>} */
    const held = new Set();
    function fly(/** @type {boolean} */ fast) {
        const sum = (/** @type {number} */ axis) => [...held].reduce((total, key) => total + FLIGHT[key][axis], 0);
        steer({ fly: [0, 1, 2].map((axis) => Math.sign(sum(axis))), fast });
    }
    element.addEventListener("keydown", (event) => {
        if (event.ctrlKey || event.metaKey || event.altKey) {
            return;
        }
        if (event.code in FLIGHT) {
            held.add(event.code);
        }
        if (event.code in FLIGHT || press(event)) {
            event.preventDefault();
        }
        fly(event.shiftKey);
    });
    element.addEventListener("keyup", (event) => {
        held.delete(event.code);
        fly(event.shiftKey);
    });
    element.addEventListener("blur", () => {
        held.clear();
        fly(false);
    });
}
