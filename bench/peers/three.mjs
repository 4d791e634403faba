// Times three.js's WebGPU renderer on Dawn as `tessera bench` times Tessera, and prints JSON with the same keys.
//   node three.mjs plain|tuned SCENE.json ARRAYS FRAMES OUT.png
// The frames are spread evenly over the scene's cameras, and end on the last. The picture's background is transparent.
import { writeFileSync } from "node:fs";
import { summarise } from "../statistics.mjs";
import { beginFrame, gpu, PNG, THREE } from "./packages.mjs";
import { buildPlain } from "./plain.mjs";
import { readScene } from "./scene.mjs";
import { buildTuned } from "./tuned.mjs";

const BUILDERS = { plain: buildPlain, tuned: buildTuned };

// The depth range, in distances from the eye to the target.
const NEAR = 0.005;
const FAR = 100;

// The warm-up goes through the timed frames, so that every level is uploaded and the JavaScript is compiled.
const WARM_UP_MS = 1000;

async function openDevice() {
    const adapter = await gpu.requestAdapter({ powerPreference: "high-performance" });
    if (adapter === null) {
        throw new Error("Dawn finds no adapter");
    }
    const wanted = ["core-features-and-limits", "timestamp-query"];
    const { maxBufferSize, maxStorageBufferBindingSize } = adapter.limits;
    const device = await adapter.requestDevice({
        requiredFeatures: wanted.filter((feature) => adapter.features.has(feature)),
        requiredLimits: { maxBufferSize, maxStorageBufferBindingSize },
    });
    device.addEventListener("uncapturederror", ({ error }) => {
        console.error(`error: ${error.message}`);
        process.exit(1);
    });
    const { device: name, description: driver, isFallbackAdapter } = adapter.info;
    return { device, adapter: { name, driver, software: isFallbackAdapter || /llvmpipe|swiftshader/i.test(name) } };
}

/** Draws straight into an sRGB target, which spares the full-screen pass that a canvas would take. */
async function openRenderer(device, { width, height }) {
    const renderer = new THREE.WebGPURenderer({ device, canvas: { width, height, style: {} }, alpha: true });
    await renderer.init();
    renderer.setRenderTarget(new THREE.RenderTarget(width, height, { colorSpace: THREE.SRGBColorSpace }));
    return renderer;
}

function aim(camera, { eye, target, fov }) {
    camera.position.fromArray(eye);
    camera.lookAt(...target);
    const distance = camera.position.distanceTo(new THREE.Vector3(...target));
    Object.assign(camera, { fov, near: NEAR * distance, far: FAR * distance });
    camera.updateProjectionMatrix();
    camera.updateMatrixWorld();
}

/** three.js reads a timer back at the start of the next frame. Returns undefined if the device has none. */
async function readTimer(timer) {
    const timing = timer.end();
    beginFrame();
    return (await timing)?.delta;
}

/** Returns a function that draws a frame from a pose, waits for it, and returns its times. */
function prepare(device, renderer, source, content) {
    const scene = new THREE.Scene().add(...source.lights, ...content.objects);
    scene.updateMatrixWorld(true);
    scene.matrixWorldAutoUpdate = false;
    const camera = new THREE.PerspectiveCamera();
    Object.assign(camera, { aspect: source.width / source.height, coordinateSystem: renderer.coordinateSystem });
    const timer = new THREE.GPUTimer(renderer);
    return async (pose, timesDevice) => {
        const start = performance.now();
        beginFrame();
        aim(camera, pose);
        content.update(camera);
        if (timesDevice) {
            timer.begin();
        }
        renderer.render(scene, camera);
        const cpu = performance.now() - start;
        await device.queue.onSubmittedWorkDone();
        const wall = performance.now() - start;
        const { triangles, drawCalls } = renderer.info.render;
        return { cpu, wall, triangles, drawCalls, gpu: timesDevice ? await readTimer(timer) : undefined };
    };
}

async function drawAll(draw, poses, timesDevice) {
    const frames = [];
    for (const pose of poses) {
        frames.push(await draw(pose, timesDevice));
    }
    return frames;
}

async function savePicture(renderer, { width, height }, path) {
    const pixels = await renderer.readRenderTargetPixelsAsync(renderer.getRenderTarget(), 0, 0, width, height);
    const stride = pixels.length === 4 * width * height ? 4 * width : 256 * Math.ceil(width / 64);
    const picture = new PNG({ width, height });
    for (let row = 0; row < height; row++) {
        picture.data.set(pixels.subarray(row * stride, row * stride + 4 * width), 4 * width * row);
    }
    writeFileSync(path, PNG.sync.write(picture));
}

async function main([kind, descriptionPath, arraysPath, frameCount, picturePath]) {
    const { device, adapter } = await openDevice();
    const source = readScene(descriptionPath, arraysPath);
    const renderer = await openRenderer(device, source);
    const draw = prepare(device, renderer, source, BUILDERS[kind](source));
    const { cameras } = source;
    const count = Math.min(Number(frameCount), cameras.length);
    const poses = Array.from({ length: count }, (_, i) => cameras[Math.ceil(((i + 1) * cameras.length) / count) - 1]);

    await draw(poses[0], false);
    const warmUntil = performance.now() + (adapter.software ? 0 : WARM_UP_MS);
    for (let i = 0; performance.now() < warmUntil; i++) {
        await draw(poses[i % count], false);
    }
    // The device's timer has a run of its own, so that its cost is no part of the peer's other times.
    const deviceFrames = await drawAll(draw, poses, true);
    const frames = await drawAll(draw, poses, false);
    await savePicture(renderer, source, picturePath);
    return {
        peer: `three.js r${THREE.REVISION}, ${kind}`,
        adapter,
        timings_void: adapter.software,
        width: source.width,
        height: source.height,
        samples: count,
        gpu_ms: deviceFrames[0].gpu === undefined ? null : summarise(deviceFrames.map((frame) => frame.gpu)),
        cpu_ms: summarise(frames.map((frame) => frame.cpu)),
        wall_ms: summarise(frames.map((frame) => frame.wall)),
        drawn: { triangles: frames.at(-1).triangles, draws: frames.at(-1).drawCalls },
        peak_device_bytes: renderer.info.memory.total,
        peak_process_bytes: 1024 * process.resourceUsage().maxRSS,
    };
}

// Dawn would keep the process alive.
process.stdout.write(`${JSON.stringify(await main(process.argv.slice(2)))}\n`, () => process.exit(0));
