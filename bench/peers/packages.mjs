// The peers' packages, and the few globals of a browser that three.js needs. Only `require` looks in NODE_PATH.
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";

const require = createRequire(import.meta.url);
const load = (name) => import(pathToFileURL(require.resolve(name)));

const dawn = await load("webgpu");
const backend = process.platform === "linux" ? ["backend=vulkan"] : [];
// By default Dawn rounds its timestamps to a tenth of a millisecond or so.
export const gpu = dawn.create([...backend, "disable-dawn-features=timestamp_quantization"]);

Object.assign(globalThis, dawn.globals, { self: globalThis });
Object.defineProperty(globalThis, "navigator", { value: { gpu, userAgent: "node" }, configurable: true });

let waiting = [];
globalThis.requestAnimationFrame = (callback) => waiting.push(callback);
globalThis.cancelAnimationFrame = () => {};

/** Does what a browser does at the start of a frame. */
export function beginFrame() {
    const due = waiting;
    waiting = [];
    due.forEach((callback) => callback(performance.now()));
}

export const THREE = await load("three/webgpu");
export const { PNG } = require("pngjs");
export const { MeshoptEncoder, MeshoptSimplifier } = await load("meshoptimizer");
await Promise.all([MeshoptEncoder.ready, MeshoptSimplifier.ready]);
