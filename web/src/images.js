// Decodes a model's images for the importer, between two imports; see src/import/browser/images.c.
import { withoutMetadata } from "./metadata.js";

/** @typedef {{width: number, height: number, pixels: Uint8Array}} Decoded */

// An image may be larger than any texture or buffer of the device, so it passes through them in tiles.
const TILE_SIDE = 2048;
const ROW_ALIGNMENT = 256;

// The importer refuses more by its size alone, so there is no need to fetch the pixels.
const MOST_PIXELS = 2 ** 28;

const PLACEHOLDER = { width: 1, height: 1, pixels: new Uint8Array(4) };

/**
 * By way of the device, because a 2D canvas would lose the colour of whatever is transparent.
 * @param {GPUDevice} device @param {ImageBitmap} bitmap
 */
async function readPixels(device, bitmap) {
    const pixels = new Uint8Array(bitmap.width * bitmap.height * 4);
    const tile = [Math.min(bitmap.width, TILE_SIDE), Math.min(bitmap.height, TILE_SIDE)];
    const usage = GPUTextureUsage.COPY_DST | GPUTextureUsage.COPY_SRC | GPUTextureUsage.RENDER_ATTACHMENT;
    const texture = device.createTexture({ size: tile, format: "rgba8unorm", usage });
    const bytesPerRow = Math.ceil((tile[0] * 4) / ROW_ALIGNMENT) * ROW_ALIGNMENT;
    const buffer = device.createBuffer({
        size: bytesPerRow * tile[1],
        usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ,
    });
    for (let y = 0; y < bitmap.height; y += TILE_SIDE) {
        for (let x = 0; x < bitmap.width; x += TILE_SIDE) {
            const [width, height] = [Math.min(bitmap.width - x, TILE_SIDE), Math.min(bitmap.height - y, TILE_SIDE)];
            device.queue.copyExternalImageToTexture({ source: bitmap, origin: [x, y] }, { texture }, [width, height]);
            const encoder = device.createCommandEncoder();
            encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow }, [width, height]);
            device.queue.submit([encoder.finish()]);
            await buffer.mapAsync(GPUMapMode.READ);
            const rows = buffer.getMappedRange();
            for (let row = 0; row < height; row++) {
                pixels.set(new Uint8Array(rows, row * bytesPerRow, width * 4), ((y + row) * bitmap.width + x) * 4);
            }
            buffer.unmap();
        }
    }
    buffer.destroy();
    texture.destroy();
    return pixels;
}

/** Null if it cannot be done. @param {GPUDevice} device @param {Blob} blob @returns {Promise<Decoded | null>} */
async function decode(device, blob) {
    // glTF asks for the values as they are stored.
    const bitmap = await createImageBitmap(blob, { premultiplyAlpha: "none", colorSpaceConversion: "none" }).catch(
        () => null,
    );
    if (bitmap === null) {
        return null;
    }
    const { width, height } = bitmap;
    const pixels = width * height <= MOST_PIXELS ? await readPixels(device, bitmap) : new Uint8Array();
    bitmap.close();
    return { width, height, pixels };
}

/** Its length and its FNV-1a hash. @param {Uint8Array} bytes */
function keyOf(bytes) {
    let hash = 0x811c9dc5;
    for (let at = 0; at < bytes.length; at++) {
        hash = Math.imul(hash ^ bytes[at], 0x01000193);
    }
    return `${bytes.length} ${hash}`;
}

// Images are known by their content, since which of them an import asks for may depend on the pixels of others.
export class Images {
    /** @type {Map<string, Blob>} */
    #missed = new Map();
    /** @type {Map<string, Decoded | null>} */
    #decoded = new Map();
    /** @type {Decoded | null} */
    #current = null;

    /** Gives the width and the height. @param {Uint8Array<ArrayBuffer>} bytes */
    find(bytes) {
        const key = keyOf(bytes);
        const decoded = this.#decoded.get(key);
        if (decoded === undefined && !this.#missed.has(key)) {
            this.#missed.set(key, withoutMetadata(bytes));
        }
        this.#current = decoded === undefined ? PLACEHOLDER : decoded;
        return [this.#current?.width ?? 0, this.#current?.height ?? 0];
    }

    take() {
        return this.#current?.pixels ?? [];
    }

    /** Returns whether there were any. @param {GPUDevice} device @param {(fraction: number) => void} onProgress */
    async decodeMissed(device, onProgress) {
        const missed = [...this.#missed];
        this.#missed.clear();
        for (const [index, [key, blob]] of missed.entries()) {
            onProgress(index / missed.length);
            this.#decoded.set(key, await decode(device, blob));
        }
        return missed.length > 0;
    }

    release() {
        this.#decoded.clear();
        this.#current = null;
    }
}
