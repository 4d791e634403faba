// Runs the benchmark's rows, and keeps the results after each. README.md describes it.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { markdown } from "./report.mjs";
import { makeRows } from "./rows.mjs";
import { judgeAll } from "./targets.mjs";

const USAGE = `usage: node bench/run.mjs [OPTION...] [ROW...]

A ROW is a name, in which * stands for anything. With none, all but the optional rows run.
  --dragon FILE      the Stanford dragon; without it, its rows are skipped
  --cell FILE        a MuJoCo model with a camera; likewise
  --python PROGRAM   for those rows, with cffi, numpy and mujoco, and PyTorch for CUDA (.deps/python/bin/python)
  --build DIR        a finished build (build)
  --out DIR          for results.json and results.md (BUILD/bench/results)
  --pictures DIR     for each row's last timed picture (as --out)
  --timeout SECONDS  the longest that one program may take (180)
  --tiny             small scenes and few frames, to try the benchmark itself
  --list             print the rows' names`;

const OPTIONS = {
    dragon: { type: "string" },
    cell: { type: "string" },
    python: { type: "string", default: ".deps/python/bin/python" },
    build: { type: "string", default: "build" },
    out: { type: "string" },
    pictures: { type: "string" },
    timeout: { type: "string", default: "180" },
    tiny: { type: "boolean", default: false },
    list: { type: "boolean" },
    help: { type: "boolean" },
};

function chooseRows(rows, names) {
    const chosen = new Set(names.length > 0 ? [] : rows.filter((row) => !row.optional));
    for (const name of names) {
        const pattern = new RegExp(`^${name.replace(/[^\w*-]/g, "\\$&").replaceAll("*", ".*")}$`);
        const matches = rows.filter((row) => pattern.test(row.name));
        if (matches.length === 0) {
            throw new Error(`no row is called '${name}'; --list names them`);
        }
        matches.forEach((row) => chosen.add(row));
    }
    return rows.filter((row) => chosen.has(row));
}

function readSettings() {
    const { values, positionals } = parseArgs({ options: OPTIONS, allowPositionals: true });
    if (!(Number(values.timeout) > 0)) {
        throw new Error(`--timeout needs a number of seconds, not '${values.timeout}'`);
    }
    for (const name of ["dragon", "cell"]) {
        if (values[name] !== undefined && !existsSync(values[name])) {
            throw new Error(`there is no file '${values[name]}' for --${name}`);
        }
    }
    const out = values.out ?? join(values.build, "bench", "results");
    const rows = chooseRows(makeRows(values), values.list && positionals.length === 0 ? ["*"] : positionals);
    return { ...values, out, pictures: values.pictures ?? out, rows };
}

/** Returns what the program printed, and adds its command line and its messages to `record`. */
function runProgram(record, seconds, program, ...words) {
    record.commands.push([basename(program), ...words].join(" "));
    const limits = { timeout: Math.ceil(1000 * seconds), killSignal: "SIGKILL", maxBuffer: Infinity };
    const { error, status, signal, stdout, stderr } = spawnSync(program, words.map(String), limits);
    if (error !== undefined) {
        throw new Error(error.code === "ETIMEDOUT" ? `${basename(program)} took over ${seconds} s` : error.message);
    }
    const messages = stderr.toString().split("\n").filter(Boolean);
    record.messages.push(...messages);
    if (status !== 0) {
        const cause = messages.find((message) => /error( \[\w+\])?:/i.test(message)) ?? messages.at(-1) ?? "no message";
        throw new Error(`${basename(program)} ended with ${signal ?? `status ${status}`}: ${cause}`);
    }
    return stdout.toString();
}

function measureRow(row, settings, scratch) {
    const record = { name: row.name, status: "measured", commands: [], messages: [] };
    if (row.scene !== null && row.scene.input === undefined) {
        return { ...record, status: "skipped", reason: `it needs ${row.scene.option ?? "--dragon"}` };
    }
    const run = (...words) => runProgram(record, Number(settings.timeout), ...words);
    const start = performance.now();
    try {
        const { build, pictures, python } = settings;
        record.result = row.measure(row, { build, pictures, python, scratch, run });
    } catch (error) {
        Object.assign(record, { status: "failed", reason: error.message });
    }
    return { ...record, seconds: (performance.now() - start) / 1000 };
}

function gather(settings, records) {
    const measured = records.filter(({ status }) => status === "measured");
    const results = Object.fromEntries(measured.map(({ name, result }) => [name, result]));
    return {
        version: 1,
        date: new Date().toISOString(),
        tiny: settings.tiny,
        host: { processor: cpus()[0]?.model ?? "unknown", cores: availableParallelism() },
        adapter: measured.find(({ result }) => result.adapter)?.result.adapter ?? null,
        timings_void: measured.some(({ result }) => result.timings_void),
        rows: records,
        targets: judgeAll(settings.rows, results),
    };
}

function replaceFile(path, text) {
    writeFileSync(`${path}.tmp`, text);
    renameSync(`${path}.tmp`, path);
}

/** Returns whether no row failed. */
function runAll(settings, scratch) {
    const records = [];
    for (const row of settings.rows) {
        const record = measureRow(row, settings, scratch);
        records.push(record);
        console.error(`${row.name}: ${record.reason ?? `${record.seconds.toFixed(1)} s`}`);
        const results = gather(settings, records);
        replaceFile(join(settings.out, "results.json"), `${JSON.stringify(results, null, 2)}\n`);
        replaceFile(join(settings.out, "results.md"), markdown(results));
    }
    console.log(markdown(gather(settings, records)));
    console.error(`The results are in ${settings.out}`);
    return records.every(({ status }) => status !== "failed");
}

function main() {
    let settings;
    try {
        settings = readSettings();
    } catch (error) {
        console.error(`error: ${error.message}`);
        return 2;
    }
    if (settings.help || settings.list) {
        const names = settings.rows.map(({ name, optional }) => (optional ? `${name} (optional)` : name));
        console.log(settings.help ? USAGE : names.join("\n"));
        return 0;
    }
    mkdirSync(settings.out, { recursive: true });
    mkdirSync(settings.pictures, { recursive: true });
    const scratch = mkdtempSync(join(tmpdir(), "tessera-bench-"));
    try {
        return runAll(settings, scratch) ? 0 : 1;
    } finally {
        rmSync(scratch, { recursive: true });
    }
}

process.exitCode = main();
