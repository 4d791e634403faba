// All that the element shows besides the picture. Every string goes in as text, never as markup.
import { styles } from "./styles.js";

/** @import { FrameStats, Progress, SceneInfo } from "./api.js" */

const NOTE_MILLISECONDS = 4000;
const SLOWEST_PASSES = 6;

const HELP = [
    ["Drag", "Orbit"],
    ["Shift or middle drag", "Pan"],
    ["Right drag", "Look around"],
    ["Wheel, pinch", "Zoom"],
    ["Click, double click", "Pick, orbit that point"],
    ["W A S D, Q E", "Fly; Shift is faster"],
    ["F, Home", "Frame all, first camera"],
    ["1 to 0, V", "Debug views"],
    ["P", "Sky and sun"],
    ["- and =", "Coarser, finer"],
    ["C", "Freeze the culling camera"],
    ["Space", "Play, pause"],
    ["I, H", "Statistics, help"],
    ["F2", "Save a screenshot"],
];

/** @param {string} tag @param {string} name @param {(Node | string)[]} children */
function make(tag, name, ...children) {
    const element = document.createElement(tag);
    element.className = name;
    element.append(...children);
    return element;
}

/** @param {string[][]} rows */
function tabulate(rows) {
    return rows.flatMap(([term, meaning]) => [make("dt", "", term), make("dd", "", meaning)]);
}

/** @param {number} value */
function grouped(value) {
    return value.toLocaleString("en");
}

/** @param {SceneInfo} info @param {FrameStats} stats */
function describe(info, stats) {
    const rows = [
        ["Adapter", info.software ? `${info.adapter} (software)` : info.adapter],
        ["Picture", `${stats.width} × ${stats.height}`],
        ["Instances", grouped(info.instances)],
        ["Triangles in the scene", grouped(info.triangles)],
        ["Triangles drawn", grouped(stats.triangles)],
        ["Clusters drawn", grouped(stats.clusters)],
        ["Error", `${Number(stats.lodError.toPrecision(3))} px`],
        ["On the device", `${(stats.deviceBytes / 2 ** 20).toFixed(0)} MiB`],
    ];
    if (stats.pages > 0) {
        rows.push(["Pages", `${grouped(stats.residentPages)} of ${grouped(stats.pages)}`]);
    }
    if (stats.milliseconds !== undefined) {
        const slowest = [...stats.passes].sort((first, second) => second.milliseconds - first.milliseconds);
        rows.push(["Frame", `${stats.milliseconds.toFixed(2)} ms`]);
        for (const { name, milliseconds } of slowest.slice(0, SLOWEST_PASSES)) {
            rows.push([`\u2003${name}`, `${milliseconds.toFixed(2)} ms`]);
        }
    }
    return rows;
}

export class Panels {
    surface = make("div", "surface");
    statistics = make("dl", "panel statistics");
    help = make("dl", "panel help", ...tabulate(HELP));
    #status = make("div", "status");
    #note = make("div", "panel note");
    #noteTimer = 0;

    /** @param {ShadowRoot} root */
    constructor(root) {
        root.adoptedStyleSheets = [styles];
        root.append(this.surface, this.#status, this.statistics, this.help, this.#note);
        this.#status.role = this.#note.role = "status";
        for (const panel of [this.#status, this.statistics, this.help, this.#note]) {
            panel.part.add(panel.classList[panel.classList.length - 1]);
            panel.hidden = true;
        }
    }

    /** A canvas can be given to only one worker, so each load has a new one. */
    replaceCanvas() {
        const canvas = document.createElement("canvas");
        this.surface.replaceChildren(canvas);
        this.statistics.replaceChildren();
        return canvas;
    }

    clear() {
        this.surface.replaceChildren();
        this.statistics.replaceChildren();
        this.#status.hidden = true;
    }

    /** @param {string} name @param {Progress} progress */
    showProgress(name, { step, fraction }) {
        const bar = document.createElement("progress");
        if (fraction !== null) {
            bar.value = fraction;
        }
        this.#showStatus(make("strong", "", name), bar, make("p", "", step));
    }

    /** @param {string} title @param {string} message */
    showFailure(title, message) {
        this.clear();
        this.#showStatus(make("strong", "failure", title), make("p", "", message));
    }

    /** @param {SceneInfo} info @param {FrameStats} stats */
    showFrame(info, stats) {
        this.#status.hidden = true;
        if (!this.statistics.hidden) {
            this.statistics.replaceChildren(...tabulate(describe(info, stats)));
        }
    }

    /** An empty text hides it. @param {string} text */
    note(text) {
        this.#note.textContent = text;
        this.#note.hidden = text === "";
        clearTimeout(this.#noteTimer);
        this.#noteTimer = setTimeout(() => (this.#note.hidden = true), NOTE_MILLISECONDS);
    }

    /** @param {Node[]} children */
    #showStatus(...children) {
        this.#status.replaceChildren(...children);
        this.#status.hidden = false;
    }
}
