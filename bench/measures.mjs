// The ways to measure a row. Each takes the row and a `session`, and returns the row's result or throws. The session
// has the folders `build`, `pictures` and `scratch`, the program `python`, and `run`, which starts a program and
// returns what it printed.
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { sharedCoverage } from "./coverage.mjs";
import { summarise } from "./statistics.mjs";

const PEER_SCRIPT = fileURLToPath(new URL("peers/three.mjs", import.meta.url));
const SIMULATOR_SCRIPT = fileURLToPath(new URL("simulator.py", import.meta.url));

const tool = (session, ...words) => session.run(join(session.build, "tessera"), ...words);
const benchOptions = ({ input, options, samples }) => [input, ...options, "--samples", samples];
const picturePath = (session, name) => join(session.pictures, `${name}.png`);
const idsPath = (session, name) => join(session.scratch, `${name}-ids.png`);

export function frames({ name, scene }, session) {
    const outputs = ["-o", picturePath(session, name), "--ids", idsPath(session, name)];
    return JSON.parse(tool(session, "bench", ...benchOptions(scene), ...outputs, "--json"));
}

/** The result's `coverage` compares the picture with that of the row `ours`, and is null if that has not run. */
export const peer = (kind, frameCount, ours) => (row, session) => {
    const description = join(session.scratch, "scene.json");
    const arrays = join(session.scratch, "scene.bin");
    const picture = picturePath(session, row.name);
    const exporter = join(session.build, "bench", "bench_export");
    writeFileSync(description, session.run(exporter, arrays, ...benchOptions(row.scene)));
    const printed = session.run(process.execPath, PEER_SCRIPT, kind, description, arrays, frameCount, picture);
    const ids = idsPath(session, ours);
    return { ...JSON.parse(printed), coverage: existsSync(ids) ? sharedCoverage(ids, picture) : null };
};

export function bake({ scene }, session) {
    return JSON.parse(tool(session, "bake", scene.input, "-o", join(session.scratch, "baked.tess"), "--json"));
}

export function flight({ name, scene }, session) {
    const file = join(session.scratch, "flight.tess");
    const baked = JSON.parse(tool(session, "bake", scene.input, "--count", scene.count, "-o", file, "--json"));
    return { ...frames({ name, scene: { ...scene, input: file } }, session), bake: baked };
}

export const cpuProgram = (measure, argument) => (row, session) =>
    JSON.parse(session.run(join(session.build, "bench", "bench_cpu"), measure, argument));

/** `words` are those of bench_batch, after its input. */
export const batch = (...words) => ({ name, scene }, session) => {
    const picture = `picture=${join(session.pictures, `${name}.ppm`)}`;
    return JSON.parse(session.run(join(session.build, "bench", "bench_batch"), scene.input, ...words, picture));
};

/** `words` are those of simulator.py, after its model. */
export const simulator = (...words) => ({ scene }, session) => {
    const path = [join(session.build, "python"), process.env.PYTHONPATH].filter(Boolean).join(":");
    return JSON.parse(session.run("env", `PYTHONPATH=${path}`, session.python, SIMULATOR_SCRIPT, scene.input, ...words));
};

/** Times whole runs of `tessera render`, with its default effects. */
export const firstPicture = (runs, options) => (row, session) => {
    const outputs = ["-o", picturePath(session, row.name), "--stats", "-"];
    const seconds = [];
    let adapter;
    while (seconds.length < runs) {
        const start = performance.now();
        ({ adapter } = JSON.parse(tool(session, "render", row.scene.input, ...options, ...outputs)));
        seconds.push((performance.now() - start) / 1000);
    }
    return { adapter, timings_void: adapter.software, seconds: summarise(seconds) };
};
