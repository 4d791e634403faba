// What the benchmark measures, and its targets, which are for an NVIDIA H100.
import { fileURLToPath } from "node:url";
import { bake, batch, cpuProgram, firstPicture, flight, frames, peer, simulator } from "./measures.mjs";
import { atLeast, atMost, fasterThan, gpuWithin, STATIC_SCENE } from "./targets.mjs";

const LIT = ["--shadows", "off", "--aa", "none"];
const NOT_A_TIMING = { isTiming: false };
const MEBIBYTE = 2 ** 20;

// Four seconds: one whole sway of a still camera, and the length of each path.
const SAMPLES = 240;

// For whatever takes up to a second a frame.
const FEW_SAMPLES = 3;

const pathFile = (name) => fileURLToPath(new URL(`paths/${name}.json`, import.meta.url));
const along = (name) => ["--camera-path", pathFile(name)];

/** A scene is an `input`, options, and a number of `samples`. Later options override earlier ones. */
function makeScenes({ dragon, cell, tiny }) {
    const pick = (full, small) => (tiny ? small : full);
    const scene = (input, ...options) => ({
        input,
        options: ["--size", pick("1920x1080", "160x90"), ...options],
        samples: pick(SAMPLES, 2),
    });
    const demo = (name, full, small, ...options) => scene(`demo:${name}`, "--count", pick(full, small), ...options);
    return {
        pick,
        cell: { input: cell, option: "--cell" },
        dragon: scene(dragon, ...LIT),
        grid: scene(dragon, "--grid", pick(32, 2)),
        trillion: scene(dragon, "--grid", pick(1072, 4), ...LIT),
        rocks: demo("rocks", 2500, 60, ...LIT),
        city: demo("city", 3025, 1),
        forest: demo("forest", 84000, 10),
        island: demo("island", 2400, 20),
        swarm: demo("swarm", 100000, 100),
        herd: demo("herd", 10000, 20),
        largeHerd: demo("herd", 100000, 40),
        canyon: { ...scene("demo:canyon"), count: pick(104, 1), samples: pick(600, 2) },
    };
}

const adding = (scene, ...options) => ({ ...scene, options: [...scene.options, ...options] });
const atMostSamples = (scene, most) => ({ ...scene, samples: Math.min(scene.samples, most) });
const row = (name, scene, measure, ...targets) => ({ name, scene, measure, targets });
const still = (name, scene, ...targets) => row(name, scene, frames, ...targets, ...STATIC_SCENE);

function peerRow(name, scene, kind, frameCount) {
    const covers = atLeast("share of coverage in common", 0.99, (result) => result.coverage, NOT_A_TIMING);
    return row(`${name}-three-${kind}`, scene, peer(kind, frameCount, name), covers);
}

/** The same scene in Tessera's other paths and in the peers. Those without levels of detail get `slowSamples`. */
function rivals(name, scene, slowSamples) {
    return [
        row(`${name}-hardware`, adding(scene, "--raster", "hardware"), frames),
        row(`${name}-forward`, atMostSamples(adding(scene, "--pipeline", "forward"), slowSamples), frames),
        peerRow(name, scene, "tuned", scene.samples),
        peerRow(name, scene, "plain", slowSamples),
    ];
}

function smallScene(name, scene) {
    const peers = [`${name}-three-plain`, `${name}-three-tuned`];
    const noSlower = peers.flatMap((other) => [fasterThan(other, 1, "GPU"), fasterThan(other, 1, "wall")]);
    return [still(name, scene, gpuWithin(0.5), ...noSlower), ...rivals(name, scene, 60)];
}

function gridRows({ grid, trillion, pick }) {
    const lit = adding(grid, ...LIT);
    const ground = adding(lit, ...along("grid"));
    const unsimplified = atMostSamples(adding(lit, "--lod-error", 0, "--cull", "frustum"), 30);
    const rate = ({ drawn, gpu_ms }) => drawn.triangles / gpu_ms?.p50 / 1e6;
    return [
        still("grid", lit, gpuWithin(0.8), fasterThan("grid-three-tuned", 5, "wall")),
        ...rivals("grid", lit, FEW_SAMPLES),
        still("grid-ground", ground, gpuWithin(0.8), fasterThan("grid-ground-three-tuned", 5, "wall")),
        peerRow("grid-ground", ground, "tuned", ground.samples),
        still("grid-effects", grid, gpuWithin(1.5)),
        still("grid-effects-ground", adding(grid, ...along("grid")), gpuWithin(1.5)),
        still("grid-effects-4k", adding(grid, "--size", pick("3840x2160", "320x180")), gpuWithin(4)),
        still("grid-unsimplified", unsimplified, atLeast("G drawn triangles a second", 30, rate)),
        still("trillion", trillion, gpuWithin(2)),
        still("trillion-ground", adding(trillion, ...along("grid")), gpuWithin(2)),
    ];
}

function demoRows({ city, forest, island, swarm, herd, largeHerd }) {
    const edits = atMost("edits and CPU p50, ms", 2, (result) => result.edit_and_cpu_ms.p50);
    const rate = atLeast("frames a second, from the mean wall time", 60, ({ wall_ms }) => 1000 / wall_ms.mean);
    return [
        still("city", city, gpuWithin(3)),
        still("city-ground", adding(city, ...along("city")), gpuWithin(3)),
        still("forest", forest, gpuWithin(3)),
        still("forest-ground", adding(forest, ...along("forest")), gpuWithin(3)),
        row("island", island, frames, gpuWithin(6)),
        row("swarm", swarm, frames, edits),
        row("herd", herd, frames, gpuWithin(4)),
        row("herd-large", largeHerd, frames, rate),
    ];
}

function batchRows({ pick }) {
    const rate = (limit) => atLeast("views a second", limit, (result) => result.views_per_second);
    const memory = atMost("device MiB", 1536, (result) => result.device_mib, NOT_A_TIMING);
    const steps = pick(100, 1);
    const cell = (name, views, side, words, ...targets) =>
        row(name, { input: "demo:cell" }, batch(pick(views, 4), pick(side, 16), steps, ...words), ...targets);
    const streets = batch(1024, 128, 10, `path=${pathFile("city")}`);
    return [
        cell("cell-64", 4096, 64, [], rate(700000)),
        cell("cell-128", 1024, 128, [], rate(250000)),
        cell("cell-128-labels", 1024, 128, ["shadows", "labels"], rate(80000), memory),
        cell("cell-128-antialiased", 1024, 128, ["samples=4"]),
        ...pick([row("city-cameras", { input: "demo:city" }, streets, rate(50000))], []),
    ];
}

function simulatorRows({ cell, pick }) {
    const ratio = (result) => result.views_per_second / result.mujoco_views_per_second;
    const faster = atLeast("views a second over MuJoCo's own", 1, ratio);
    const intoCuda = (limit) => atLeast("views a second into CUDA", limit, (result) => result.cuda_views_per_second);
    const timed = (name, worlds, side, words, ...targets) =>
        row(name, cell, simulator(pick(worlds, 2), pick(side, 16), pick(50, 1), ...words), faster, ...targets);
    return [
        timed("mujoco-64", 4096, 64, ["--plain"], ...pick([intoCuda(500000)], [])),
        timed("mujoco-128", 1024, 128, ["--plain"], ...pick([intoCuda(150000)], [])),
        timed("mujoco-128-defaults", 1024, 128, []),
    ];
}

function buildingRows({ dragon, pick }) {
    const speedUp = (count, limit) =>
        atLeast(`speed-up on ${count} threads`, limit, (result) => result.threads_1_s / result[`threads_${count}_s`]);
    const bytes = (what, limit, key) =>
        atMost(`bytes a triangle ${what}`, limit, (result) => result.bytes_per_triangle[key], NOT_A_TIMING);
    const overMeshlets = (result) => result.threads_1_s / result.meshlets_s;
    const growth = ({ small_s, small_triangles, large_s, large_triangles }) =>
        (10 * (large_s / large_triangles)) / (small_s / small_triangles);
    const onOneThread = atMost("one thread over meshopt_buildMeshlets", 3.5, overMeshlets);
    const sizes = [bytes("at the peak", 200, "peak_resident"), bytes("on disk", 12, "file")];
    const start = atMost("from start to PNG p50, s", 1.5, ({ seconds }) => seconds.p50);
    const scaling = atMost("time for 10x the triangles, over that for 1x", 12, growth);
    return [
        row("hierarchy", dragon, cpuProgram("hierarchy", dragon.input), onOneThread, speedUp(2, 1.7), speedUp(16, 8)),
        row("first-picture", dragon, firstPicture(pick(3, 1), pick([], ["--size", "160x90"])), start),
        row("bake", dragon, bake, ...sizes, bytes("on the device", 20, "device")),
        row("bake-scaling", null, cpuProgram("scaling", pick(200000, 2000)), scaling),
    ];
}

function creatureRow({ pick }) {
    const targets = [
        atMost("slowest species to compile, s", 1, ({ compile_s }) => Math.max(...Object.values(compile_s))),
        atMost("tick, µs a creature", 2, ({ tick_us }) => tick_us),
        atMost("tick and pose, µs a creature", 2, ({ tick_us, pose_us }) => tick_us + pose_us),
    ];
    return row("creatures", null, cpuProgram("creatures", pick(10000, 100)), ...targets);
}

function canyonRows({ canyon }) {
    const targets = [
        atMost("GPU p95, ms", 4, ({ gpu_ms }) => gpu_ms?.p95),
        atMost("first frame, ms", 250, ({ streaming }) => streaming.first_frame_ms),
        atMost("peak geometry, MiB", 256, ({ streaming }) => streaming.peak_resident_bytes / MEBIBYTE, NOT_A_TIMING),
    ];
    const flown = adding(canyon, "--fly", "--memory", 256, "--preset", "noon");
    const paced = adding(flown, "--fps", 60);
    const rows = [row("canyon", flown, flight, ...targets), row("canyon-paced", paced, flight, ...targets)];
    return rows.map((each) => ({ ...each, optional: true }));
}

/** A row whose scene has no `input` needs the file of its `option`, or the dragon, and there is none. */
export function makeRows(settings) {
    const scenes = makeScenes(settings);
    return [
        ...gridRows(scenes),
        ...smallScene("dragon", scenes.dragon),
        ...smallScene("rocks", scenes.rocks),
        ...demoRows(scenes),
        ...batchRows(scenes),
        ...simulatorRows(scenes),
        ...buildingRows(scenes),
        creatureRow(scenes),
        ...canyonRows(scenes),
    ];
}
