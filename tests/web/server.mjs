// A static file server on loopback, which logs its requests.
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

// `folders` maps the first part of a path to a folder. `tamper` may replace a file's bytes.
export async function serve(folders, { ranges = true, tamper = (path, bytes) => bytes } = {}) {
    const requests = [];
    const server = createServer(async (request, response) => {
        const path = normalize(decodeURIComponent(new URL(request.url, "http://localhost").pathname));
        const [, folder, ...rest] = (path.endsWith("/") ? `${path}index.html` : path).split("/");
        const file = folder in folders ? await readFile(join(folders[folder], ...rest)).catch(() => null) : null;
        if (file === null) {
            response.writeHead(404).end();
            return;
        }
        const bytes = tamper(path, file);
        const range = ranges ? /^bytes=(\d+)-(\d+)$/.exec(request.headers.range ?? "") : null;
        const start = Number(range?.[1] ?? 0);
        const body = range ? bytes.subarray(start, Number(range[2]) + 1) : bytes;
        requests.push({ path, start, size: body.length });
        response.setHeader("Content-Type", TYPES[extname(rest.at(-1))] ?? "application/octet-stream");
        response.setHeader("Content-Length", body.length);
        if (range) {
            response.setHeader("Content-Range", `bytes ${start}-${start + body.length - 1}/${bytes.length}`);
        }
        response.writeHead(range ? 206 : 200).end(body);
    });
    await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
    return {
        origin: `http://127.0.0.1:${server.address().port}`,
        requests,
        close() {
            server.closeAllConnections();
            server.close();
        },
    };
}
