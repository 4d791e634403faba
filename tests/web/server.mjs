// Servers on loopback.
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join, normalize } from "node:path";

const TYPES = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
    ".wasm": "application/wasm",
};

export async function listen(answer) {
    const server = createServer(answer);
    await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
    return {
        origin: `http://127.0.0.1:${server.address().port}`,
        close() {
            server.closeAllConnections();
            server.close();
        },
    };
}

// Serves files, and logs the requests. `folders` maps the first part of a path to a folder. `tamper` may replace a
// file's bytes, or give a status in their place.
export async function serve(folders, { ranges = true, headers = {}, tamper = (path, bytes) => bytes } = {}) {
    const requests = [];
    const server = await listen(async (request, response) => {
        const path = normalize(decodeURIComponent(new URL(request.url, "http://localhost").pathname));
        const [, folder, ...rest] = (path.endsWith("/") ? `${path}index.html` : path).split("/");
        const file = folder in folders ? await readFile(join(folders[folder], ...rest)).catch(() => null) : null;
        const bytes = file === null ? 404 : tamper(path, file);
        Object.entries(headers).forEach(([name, value]) => response.setHeader(name, value));
        if (Number.isInteger(bytes)) {
            requests.push({ path, method: request.method, status: bytes });
            response.writeHead(bytes).end();
            return;
        }
        const range = ranges ? /^bytes=(\d+)-(\d+)$/.exec(request.headers.range ?? "") : null;
        const start = Number(range?.[1] ?? 0);
        const body = range ? bytes.subarray(start, Number(range[2]) + 1) : bytes;
        requests.push({ path, method: request.method, start, size: body.length });
        response.setHeader("Content-Type", TYPES[extname(rest.at(-1))] ?? "application/octet-stream");
        response.setHeader("Content-Length", body.length);
        if (range) {
            response.setHeader("Content-Range", `bytes ${start}-${start + body.length - 1}/${bytes.length}`);
        }
        response.writeHead(range ? 206 : 200).end(body);
    });
    return { ...server, requests };
}
