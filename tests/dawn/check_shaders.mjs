// Compiles every .wgsl file of a folder under Dawn, Chromium's WebGPU, which is stricter than wgpu, and makes a
// pipeline of every entry point at the default limits. Any message, even a warning, is a fault.
//   node check_shaders.mjs FOLDER
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

/** Returns `code` without its comments. WGSL's block comments nest, and it has no strings. */
function withoutComments(code) {
    let depth = 0;
    let inLineComment = false;
    let result = "";
    for (const token of code.split(/(\/\/|\/\*|\*\/|\n)/)) {
        if (inLineComment) {
            inLineComment = token !== "\n";
        } else if (token === "/*") {
            depth += 1;
        } else if (depth > 0) {
            depth -= token === "*/" ? 1 : 0;
        } else if (token === "//") {
            inLineComment = true;
        } else {
            result += ` ${token}`;
        }
    }
    return result;
}

/** Returns the names of the entry points of one stage. WebGPU has no call that lists them. */
function entryPoints(code, stage) {
    const declaration = new RegExp(`@\\s*${stage}\\b[^{]*?\\bfn\\s+([^\\s(]+)`, "g");
    return [...code.matchAll(declaration)].map((match) => match[1]);
}

/** Returns a layout for the attributes of a vertex entry point, which takes them in one struct if it has any. */
function vertexBuffers(code, vertex) {
    const type = code.match(new RegExp(`\\bfn\\s+${vertex}\\s*\\(\\s*\\w+\\s*:\\s*(\\w+)`))?.[1];
    const members = code.match(new RegExp(`\\bstruct\\s+${type}\\s*{([^}]*)}`))?.[1] ?? "";
    const attributes = [...members.matchAll(/@location\((\d+)\)\s*\w+\s*:\s*(\w+)/g)].map(([, location, kind]) => ({
        shaderLocation: Number(location),
        offset: 0,
        format: /^(u32|vec\du)$/.test(kind) ? "uint32x4" : "float32x4",
    }));
    return attributes.length > 0 ? [{ arrayStride: 16, attributes }] : [];
}

function renderPipeline(module, code, vertex, fragment) {
    const descriptor = { layout: "auto", vertex: { module, entryPoint: vertex, buffers: vertexBuffers(code, vertex) } };
    if (fragment) {
        const format = /->\s*@location\(0\)\s*vec4u/.test(code) ? "rgba32uint" : "r8unorm";
        descriptor.fragment = { module, entryPoint: fragment, targets: [{ format, writeMask: 0 }] };
    }
    if (!fragment || /\bfrag_depth\b/.test(code)) {
        descriptor.depthStencil = { format: "depth32float", depthWriteEnabled: true, depthCompare: "always" };
    }
    return descriptor;
}

/** Returns a name and a maker for each pipeline: one for each compute entry point and each vertex and fragment pair. */
function pipelinesOf(device, module, code) {
    const pipelines = entryPoints(code, "compute").map((entryPoint) => ({
        name: entryPoint,
        make: () => device.createComputePipelineAsync({ layout: "auto", compute: { module, entryPoint } }),
    }));
    const fragments = entryPoints(code, "fragment");
    for (const vertex of entryPoints(code, "vertex")) {
        for (const fragment of fragments.length > 0 ? fragments : [undefined]) {
            pipelines.push({
                name: fragment ? `${vertex} with ${fragment}` : vertex,
                make: () => device.createRenderPipelineAsync(renderPipeline(module, code, vertex, fragment)),
            });
        }
    }
    return pipelines;
}

/** Returns the faults of one shader, and the names of the pipelines that it made. */
async function checkShader(device, path) {
    const source = readFileSync(path, "utf8");
    device.pushErrorScope("validation");
    const module = device.createShaderModule({ label: path, code: source });
    const refusal = await device.popErrorScope();
    const { messages } = await module.getCompilationInfo();
    const faults = [...messages].map(({ lineNum, linePos, type, message }) => {
        return `${path}:${lineNum}:${linePos}: ${type}: ${message}`;
    });
    const made = [];
    if (refusal) {
        return { faults: faults.length > 0 ? faults : [`${path}: ${refusal.message}`], made };
    }

    const code = withoutComments(source);
    if (entryPoints(code, "fragment").length > 0 && entryPoints(code, "vertex").length === 0) {
        faults.push(`${path}: a fragment entry point needs a vertex entry point in the same file`);
    }
    const pipelines = pipelinesOf(device, module, code);
    if (pipelines.length === 0) {
        faults.push(`${path}: no entry point makes a pipeline`);
    }
    for (const { name, make } of pipelines) {
        try {
            await make();
            made.push(name);
        } catch (error) {
            faults.push(`${path}: ${name}: ${error.message}`);
        }
    }
    return { faults, made };
}

/** Returns Dawn's entry object, which must outlive its device, and a device with the default limits and features. */
async function openDawn() {
    // Only `require` looks in NODE_PATH, where the package is.
    const { create } = await import(pathToFileURL(createRequire(import.meta.url).resolve("webgpu")));
    const gpu = create([]);
    const adapter = await gpu.requestAdapter();
    if (!adapter) {
        throw new Error("Dawn found no adapter: run `make dawn`, which gives it the bundled lavapipe");
    }
    return { gpu, device: await adapter.requestDevice() };
}

async function checkFolder(folder) {
    const files = readdirSync(folder, { recursive: true }).filter((file) => file.endsWith(".wgsl"));
    if (files.length === 0) {
        throw new Error(`${folder} holds no .wgsl file`);
    }
    const dawn = await openDawn();
    let failed = 0;
    for (const file of files.sort()) {
        const { faults, made } = await checkShader(dawn.device, join(folder, file));
        console.log(faults.length > 0 ? faults.join("\n") : `${file}: ${made.join(", ")}`);
        failed += faults.length > 0 ? 1 : 0;
    }
    dawn.device.destroy();
    console.log(`Dawn: ${files.length - failed} passed, ${failed} failed`);
    return failed === 0;
}

try {
    if (process.argv.length !== 3) {
        throw new Error("usage: node check_shaders.mjs FOLDER");
    }
    process.exitCode = (await checkFolder(process.argv[2])) ? 0 : 1;
} catch (error) {
    console.error(`error: ${error.message}`);
    process.exitCode = 2;
}
