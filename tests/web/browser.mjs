// Headless Chromium, with pages whose every complaint is kept.
import { execFileSync } from "node:child_process";
import { createRequire } from "node:module";

// Only `require` looks in NODE_PATH.
const { chromium } = createRequire(import.meta.url)("playwright-core");

const QUIET = ["--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
    "--disable-sync"];

// Without any one of these the canvas stays blank.
const SOFTWARE_WEBGPU = ["--enable-unsafe-webgpu", "--enable-features=Vulkan", "--use-vulkan=swiftshader",
    "--use-angle=swiftshader"];

export function launch({ webgpu = true } = {}) {
    return chromium.launch({
        executablePath: execFileSync("sh", ["-c", 'command -v "${CHROMIUM:-chromium}"']).toString().trim(),
        chromiumSandbox: process.getuid?.() !== 0,
        // A busy machine takes long enough over a frame for the watchdog to end the GPU's process.
        args: [...QUIET, ...(webgpu ? [...SOFTWARE_WEBGPU, "--disable-gpu-watchdog"] : ["--disable-gpu"])],
    });
}

// `complaints` gets every warning, error and uncaught exception, of the page and of its workers.
export async function openPage(browser, options) {
    const page = await browser.newPage(options);
    page.setDefaultTimeout(0);
    const complaints = [];
    const keep = (level, text) => ["warning", "error"].includes(level) && complaints.push(text);
    page.on("console", (message) => keep(message.type(), message.text()));
    page.on("pageerror", (error) => complaints.push(error.message));
    page.on("crash", () => complaints.push("the page crashed"));
    // Playwright leaves out what the browser itself logs about a worker, WebGPU's warnings among it.
    const session = await page.context().newCDPSession(page);
    session.on("Log.entryAdded", ({ entry }) => entry.source === "worker" && keep(entry.level, entry.text));
    await session.send("Log.enable");
    return { page, complaints };
}
