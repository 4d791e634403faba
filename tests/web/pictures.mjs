// Judging PNGs, and making a model with one in it.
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

// A glTF file of a square from -1 to 1, which faces +Z. Its quarters are red, green, blue and yellow, in reading
// order. The last has no alpha, which an opaque material ignores.
export function makeQuarters(imageBytes = null) {
    const side = 16;
    const colours = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255, 255, 0, 0]];
    const image = new PNG({ width: side, height: side });
    for (let texel = 0; texel < side * side; texel++) {
        image.data.set(colours[(texel >= (side * side) / 2 ? 2 : 0) + (texel % side >= side / 2 ? 1 : 0)], 4 * texel);
    }
    const corners = [[-1, -1], [1, -1], [1, 1], [-1, -1], [1, 1], [-1, 1]];
    const vertices = new Float32Array(corners.flatMap(([x, y]) => [x, y, 0, (1 + x) / 2, (1 - y) / 2]));
    const uri = (bytes) => `data:application/octet-stream;base64,${Buffer.from(bytes).toString("base64")}`;
    const floats = { bufferView: 0, componentType: 5126, count: corners.length };
    return JSON.stringify({
        asset: { version: "2.0" },
        scenes: [{ nodes: [0] }],
        nodes: [{ mesh: 0 }],
        meshes: [{ primitives: [{ attributes: { POSITION: 0, TEXCOORD_0: 1 }, material: 0 }] }],
        materials: [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 }, metallicFactor: 0 } }],
        textures: [{ source: 0 }],
        images: [{ name: "<img src=x onerror=alert(1)>", uri: uri(imageBytes ?? PNG.sync.write(image)) }],
        accessors: [
            { ...floats, type: "VEC3", min: [-1, -1, 0], max: [1, 1, 0] },
            { ...floats, type: "VEC2", byteOffset: 12 },
        ],
        bufferViews: [{ buffer: 0, byteLength: vertices.byteLength, byteStride: 20 }],
        buffers: [{ byteLength: vertices.byteLength, uri: uri(vertices.buffer) }],
    });
}
