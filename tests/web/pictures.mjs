// Judging PNGs, and making images and models with them in.
import assert from "node:assert/strict";
import { createRequire } from "node:module";

const { PNG } = createRequire(import.meta.url)("pngjs");

// Of the pixels, at 5 bits a channel.
const LARGEST_SHARE_OF_ONE_COLOUR = 0.5;

export function decode(bytes) {
    return PNG.sync.read(bytes);
}

export function pixelAt({ width, data }, x, y) {
    const at = 4 * (Math.floor(y) * width + Math.floor(x));
    return [...data.subarray(at, at + 3)];
}

export function assertVaried({ data }) {
    const counts = new Uint32Array(1 << 15);
    for (let at = 0; at < data.length; at += 4) {
        counts[((data[at] >> 3) << 10) | ((data[at + 1] >> 3) << 5) | (data[at + 2] >> 3)]++;
    }
    const share = counts.reduce((most, count) => Math.max(most, count)) / (data.length / 4);
    assert.ok(share <= LARGEST_SHARE_OF_ONE_COLOUR, `${(100 * share).toFixed(0)}% of the picture is one colour`);
}

// The mean difference of a channel, of 255, and the share of pixels that differ by more than 16 in any.
export function compare(first, second) {
    assert.deepEqual([first.width, first.height], [second.width, second.height]);
    const pixels = first.width * first.height;
    let sum = 0;
    let distinct = 0;
    for (let at = 0; at < first.data.length; at += 4) {
        const differences = [0, 1, 2].map((channel) => Math.abs(first.data[at + channel] - second.data[at + channel]));
        sum += differences[0] + differences[1] + differences[2];
        distinct += Math.max(...differences) > 16 ? 1 : 0;
    }
    return { mean: sum / (3 * pixels), distinct: distinct / pixels };
}

export const QUARTERS = [[200, 40, 30], [50, 160, 60], [30, 70, 190], [220, 200, 90]];

// Its quarters have those colours, in reading order. The last two have little alpha and none, which an opaque material
// ignores.
export function makeQuartersPng(width = 16, height = 16, bitDepth = 8) {
    const data = new (bitDepth === 16 ? Uint16Array : Uint8Array)(4 * width * height);
    const scale = (2 ** bitDepth - 1) / 255;
    for (let texel = 0; texel < width * height; texel++) {
        const quarter = (texel >= (width * height) / 2 ? 2 : 0) + (texel % width >= width / 2 ? 1 : 0);
        data.set([...QUARTERS[quarter], [255, 255, 3, 0][quarter]].map((value) => value * scale), 4 * texel);
    }
    return PNG.sync.write({ width, height, data: Buffer.from(data.buffer) }, { bitDepth });
}

// A glTF file with a square for each image, four to a row. Each has a side of 2 and faces +Z, and the first is
// centred on the origin. An image is its bytes, or its URI.
export function makeSquares(images) {
    const corners = [[-1, -1], [1, -1], [1, 1], [-1, -1], [1, 1], [-1, 1]];
    const vertices = new Float32Array(corners.flatMap(([x, y]) => [x, y, 0, (1 + x) / 2, (1 - y) / 2]));
    const uri = (bytes) => `data:application/octet-stream;base64,${Buffer.from(bytes).toString("base64")}`;
    const floats = { bufferView: 0, componentType: 5126, count: corners.length };
    const each = (make) => images.map((image, index) => make(index, image));
    return JSON.stringify({
        asset: { version: "2.0" },
        scenes: [{ nodes: each((index) => index) }],
        nodes: each((mesh) => ({ mesh, translation: [2 * (mesh % 4), -2 * Math.floor(mesh / 4), 0] })),
        meshes: each((material) => ({ primitives: [{ attributes: { POSITION: 0, TEXCOORD_0: 1 }, material }] })),
        materials: each((index) => ({ pbrMetallicRoughness: { baseColorTexture: { index }, metallicFactor: 0 } })),
        textures: each((source) => ({ source })),
        images: each((index, image) => ({
            name: "<img src=x onerror=alert(1)>",
            uri: typeof image === "string" ? image : uri(image),
        })),
        accessors: [
            { ...floats, type: "VEC3", min: [-1, -1, 0], max: [1, 1, 0] },
            { ...floats, type: "VEC2", byteOffset: 12 },
        ],
        bufferViews: [{ buffer: 0, byteLength: vertices.byteLength, byteStride: 20 }],
        buffers: [{ byteLength: vertices.byteLength, uri: uri(vertices.buffer) }],
    });
}
