// Runs the benchmark with tiny settings on a software adapter. scripts/bench.sh starts this.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { sharedCoverage } from "../../bench/coverage.mjs";
import { makeRows } from "../../bench/rows.mjs";
import { fasterThan, gpuWithin, judgeAll } from "../../bench/targets.mjs";

const build = process.env.TESSERA_BUILD;
const folder = mkdtempSync(join(tmpdir(), "tessera-bench-test-"));
const dragon = join(folder, "ring.ply");
let whole;

/** A lumpy ring of 8,192 triangles, which stands in for the dragon. */
function writeRing(path) {
    const side = 64;
    const vertices = [];
    const faces = [];
    const at = (i, j) => (i % side) * side + (j % side);
    for (let i = 0; i < side; i++) {
        for (let j = 0; j < side; j++) {
            const [around, across] = [i, j].map((step) => (2 * Math.PI * step) / side);
            const thickness = 0.25 + 0.08 * Math.sin(5 * around);
            const radius = 1 + thickness * Math.cos(across);
            vertices.push(`${radius * Math.cos(around)} ${radius * Math.sin(around)} ${thickness * Math.sin(across)}`);
            faces.push(`4 ${at(i, j)} ${at(i + 1, j)} ${at(i + 1, j + 1)} ${at(i, j + 1)}`);
        }
    }
    const header = ["ply", "format ascii 1.0", `element vertex ${vertices.length}`];
    header.push(...["x", "y", "z"].map((axis) => `property float ${axis}`), `element face ${faces.length}`);
    header.push("property list uchar int vertex_indices", "end_header");
    writeFileSync(path, [...header, ...vertices, ...faces, ""].join("\n"));
}

function bench(name, status, ...words) {
    const out = join(folder, name);
    const ran = spawnSync(process.execPath, ["bench/run.mjs", "--tiny", "--build", build, "--out", out, ...words]);
    assert.equal(ran.status, status, ran.stderr.toString());
    const results = JSON.parse(readFileSync(join(out, "results.json")));
    const rows = Object.fromEntries(results.rows.map((row) => [row.name, row]));
    return { ...results, rows, out, table: ran.stdout.toString() };
}

before(() => {
    writeRing(dragon);
    whole = bench("whole", 0, "--dragon", dragon, "--cell", "python/tests/zoo.xml", "*");
});
after(() => rmSync(folder, { recursive: true }));

test("every row is measured, and every target has a figure", () => {
    assert.deepEqual(
        Object.values(whole.rows).map(({ name, status }) => [name, status]),
        makeRows({}).map(({ name }) => [name, "measured"]),
    );
    for (const { row, what, value } of whole.targets) {
        assert.ok(value > 0, `${row}: ${what}`);
        assert.ok(whole.table.includes(`| ${row} | ${what} |`));
    }
});

test("a row of frames has its times, stages, triangles, memory and picture", () => {
    const drawn = Object.values(whole.rows).filter(({ result }) => result.wall_ms);
    assert.ok(drawn.some(({ result }) => result.peer) && drawn.some(({ result }) => !result.peer));
    for (const { name, result } of drawn) {
        for (const { mean, p50, p95, max } of [result.gpu_ms, result.cpu_ms, result.wall_ms]) {
            assert.ok(p50 > 0 && p50 <= p95 && p95 <= max && mean > 0 && mean <= max, name);
        }
        assert.ok(result.peer || result.passes.some(({ gpu_ms }) => gpu_ms.p50 > 0), name);
        assert.ok(result.drawn.triangles > 0 && result.peak_device_bytes > 0 && result.peak_process_bytes > 0, name);
        assert.ok(result.adapter.software && result.timings_void, name);
        assert.ok(existsSync(join(whole.out, `${name}.png`)), name);
    }
});

test("timings from software are void", () => {
    assert.ok(whole.timings_void && whole.adapter.software);
    assert.match(whole.table, /\| grid \(void\) \|/);
    const timed = whole.targets.filter(({ what }) => /GPU|CPU|wall|PNG|first frame/.test(what));
    assert.deepEqual([...new Set(timed.map(({ verdict }) => verdict))], ["void"]);
});

test("the peers cover what Tessera does, and the tuned one with fewer triangles", () => {
    for (const { name } of Object.values(whole.rows).filter(({ result }) => result.peer)) {
        const { verdict, value } = whole.targets.find(({ row }) => row === name);
        assert.equal(verdict, "met", `${name}: ${value}`);
    }
    for (const scene of ["grid", "dragon", "rocks"]) {
        const triangles = (kind) => whole.rows[`${scene}-three-${kind}`].result.drawn.triangles;
        assert.ok(triangles("tuned") < triangles("plain") / 2, scene);
    }
});

test("another camera's picture does not pass for the same", () => {
    const ids = join(folder, "ids.png");
    const options = ["--size", "160x90", "--grid", "2", "--show", "albedo", "--ids", ids, "-o", join(folder, "a.png")];
    assert.equal(spawnSync(join(build, "tessera"), ["render", dragon, ...options]).status, 0);
    assert.ok(sharedCoverage(ids, join(whole.out, "grid-three-plain.png")) > 0.99);
    assert.ok(sharedCoverage(ids, join(whole.out, "grid-ground-three-tuned.png")) < 0.9);
});

test("a row that fails or is skipped leaves the others", () => {
    const broken = join(folder, "broken.ply");
    writeFileSync(broken, "ply\n");
    const failed = bench("failed", 1, "--dragon", broken, "bake*");
    assert.deepEqual(Object.keys(failed.rows), ["bake", "bake-scaling"]);
    assert.match(failed.rows.bake.reason, /broken\.ply/);
    assert.equal(failed.rows["bake-scaling"].status, "measured");
    assert.equal(failed.targets[0].verdict, "not measured");
    assert.match(bench("skipped", 0, "bake*").table, /bake: skipped: it needs --dragon/);
});

test("on a real GPU, targets are met or missed", () => {
    const rows = [{ name: "ours", targets: [gpuWithin(2), gpuWithin(1), fasterThan("theirs", 5, "GPU")] }];
    const verdicts = (results) => judgeAll(rows, results).map(({ verdict }) => verdict);
    const ours = { gpu_ms: { p50: 2 } };
    assert.deepEqual(verdicts({ ours }), ["met", "missed", "not measured"]);
    assert.equal(verdicts({ ours, theirs: { gpu_ms: { p50: 10 } } })[2], "met");
    assert.equal(verdicts({ ours, theirs: { gpu_ms: { p50: 9 } } })[2], "missed");
    assert.equal(verdicts({ ours, theirs: { gpu_ms: { p50: 10 }, timings_void: true } })[2], "void");
});
