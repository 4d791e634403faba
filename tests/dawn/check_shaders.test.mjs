// Shows that the Dawn check passes good shaders and fails each kind of bad one.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import test from "node:test";
import { fileURLToPath } from "node:url";

const checker = fileURLToPath(new URL("check_shaders.mjs", import.meta.url));

/** Runs the check on a folder of `shaders`, given by name, and expects an exit status and patterns in its output. */
function expectCheck(shaders, status, ...patterns) {
    const folder = mkdtempSync(join(tmpdir(), "tessera-dawn-"));
    try {
        for (const [name, code] of Object.entries(shaders)) {
            writeFileSync(join(folder, `${name}.wgsl`), code);
        }
        const run = spawnSync(process.execPath, [checker, folder], { encoding: "utf8" });
        const output = run.stdout + run.stderr;
        assert.equal(run.status, status, output);
        for (const pattern of patterns) {
            assert.match(output, pattern);
        }
    } finally {
        rmSync(folder, { recursive: true });
    }
}

const empty = "@compute @workgroup_size(1) fn nothing() {}";
const vertex = "@vertex fn corner() -> @builtin(position) vec4f { return vec4f(0, 0, 0, 1); }";

test("makes a pipeline of every entry point, and of none in a comment", () => {
    const compute = `
        // @compute fn in_line_comment() /*
        /* /* nested */ @compute fn in_block_comment() // */
        @compute @workgroup_size(8, 8) fn first() { helper(); }
        fn helper() {}
        @workgroup_size(max(1, 2))
        @compute // why
        fn second() {}`;
    const draw = `${vertex}
        @group(0) @binding(0) var<storage, read_write> nearest: atomic<u32>;
        @fragment fn keep(@builtin(position) at: vec4f) { atomicMax(&nearest, bitcast<u32>(at.z)); }
        @fragment fn paint() -> @location(0) vec4f { return vec4f(1); }`;
    const depth = `${vertex} @fragment fn push() -> @builtin(frag_depth) f32 { return 0.5; }`;
    expectCheck({ compute, draw, depth, vertex }, 0, /^compute.wgsl: first, second$/m,
        /^draw.wgsl: corner with keep, corner with paint$/m, /^depth.wgsl: corner with push$/m,
        /^vertex.wgsl: corner$/m, /4 passed, 0 failed/);
});

test("fails a barrier in control flow that is not uniform, and still checks the other files", () => {
    const barrier = `@compute @workgroup_size(64) fn main(@builtin(local_invocation_index) lane: u32) {
        if (lane < 32) { workgroupBarrier(); }
    }`;
    expectCheck({ barrier, empty }, 1, /barrier.wgsl:2:\d+: error: .*uniform control flow/, /1 passed, 1 failed/);
});

test("fails a warning", () => {
    const unreachable = "@compute @workgroup_size(1) fn main() { return; let unused = 1; }";
    expectCheck({ unreachable }, 1, /warning: .*unreachable/);
});

test("fails an entry point beyond the default limits", () => {
    const slots = [...Array(9).keys()];
    const buffers = `
        ${slots.map((slot) => `@group(0) @binding(${slot}) var<storage, read_write> word${slot}: u32;`).join("\n")}
        @compute @workgroup_size(1) fn nine() { ${slots.map((slot) => `word${slot} = 1;`).join(" ")} }`;
    const threads = `${empty} @compute @workgroup_size(32, 16) fn wide() {}`;
    const memory = `var<workgroup> words: array<u32, 4200>;
        @compute @workgroup_size(1) fn large() { words[0] = 1; }`;
    expectCheck({ buffers, threads, memory }, 1, /nine: .*storage buffers/, /wide: .*256/, /large: .*16384/);
});

test("fails a fragment stage that does not fit the vertex stage", () => {
    const draw = `${vertex} @fragment fn paint(@location(3) tint: vec4f) -> @location(0) vec4f { return tint; }`;
    expectCheck({ draw }, 1, /corner with paint: .*location 3/);
});

test("fails whatever it could not check", () => {
    expectCheck({ helpers: "fn helper() {}", lone: `${empty} @fragment fn paint() {}` }, 1,
        /helpers.wgsl: no entry point/, /lone.wgsl: .*needs a vertex entry point/);
    expectCheck({}, 2, /holds no .wgsl file/);
});
