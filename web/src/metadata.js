// Takes from an image's file what would make a browser turn it or change its colours. glTF, and so the tool, ignores
// both, and not every browser has an option to. A file that is damaged is left for the decoder to refuse.

/** @typedef {Uint8Array<ArrayBuffer>} Part */

const JPEG_MARKER = 0xff;
const JPEG_START_OF_SCAN = 0xda;
// APP1 has Exif and XMP, and APP2 the colour profile and gain maps.
const JPEG_METADATA = [0xe1, 0xe2];

const PNG_SIGNATURE_BYTES = 8;
const PNG_PIXEL_CHUNKS = ["IHDR", "PLTE", "tRNS", "IDAT", "IEND"];

const WEBP_HEADER_BYTES = 12;
const WEBP_METADATA = ["EXIF", "ICCP", "XMP "];
// The bits of VP8X that announce those.
const WEBP_METADATA_FLAGS = 0x2c;

/** @param {Part} bytes @param {number} at */
function fourLetters(bytes, at) {
    return String.fromCharCode(...bytes.subarray(at, at + 4));
}

/** @param {Part} bytes */
function viewOf(bytes) {
    return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** @param {Part} bytes */
function stripJpeg(bytes) {
    const parts = [bytes.subarray(0, 2)];
    let at = 2;
    while (at + 4 <= bytes.length) {
        const code = bytes[at + 1];
        if (bytes[at] !== JPEG_MARKER || code === JPEG_MARKER || code === 0) {
            // Decoders pass over padding and stray bytes.
            at++;
            continue;
        }
        if (code === JPEG_START_OF_SCAN) {
            break;
        }
        const end = at + 2 + viewOf(bytes).getUint16(at + 2);
        if (!JPEG_METADATA.includes(code)) {
            parts.push(bytes.subarray(at, end));
        }
        at = end;
    }
    return [...parts, bytes.subarray(at)];
}

/** @param {Part} bytes */
function stripPng(bytes) {
    const parts = [bytes.subarray(0, PNG_SIGNATURE_BYTES)];
    for (let at = PNG_SIGNATURE_BYTES; at + 8 <= bytes.length; ) {
        const end = at + 12 + viewOf(bytes).getUint32(at);
        if (PNG_PIXEL_CHUNKS.includes(fourLetters(bytes, at + 4))) {
            parts.push(bytes.subarray(at, end));
        }
        at = end;
    }
    return parts;
}

/** @param {Part} bytes */
function stripWebp(bytes) {
    const header = bytes.slice(0, WEBP_HEADER_BYTES);
    const parts = [header];
    let size = viewOf(bytes).getUint32(4, true);
    const fileEnd = Math.min(8 + size, bytes.length);
    for (let at = WEBP_HEADER_BYTES; at + 8 <= fileEnd; ) {
        const name = fourLetters(bytes, at);
        const chunk = bytes.slice(at, at + 8 + 2 * Math.ceil(viewOf(bytes).getUint32(at + 4, true) / 2));
        if (name === "VP8X") {
            chunk[8] &= ~WEBP_METADATA_FLAGS;
        }
        if (WEBP_METADATA.includes(name)) {
            size -= chunk.length;
        } else {
            parts.push(chunk);
        }
        at += chunk.length;
    }
    viewOf(header).setUint32(4, size, true);
    return parts;
}

/** A copy of a JPEG, PNG or WebP file with only what its pixels need, or of any other as it is. @param {Part} bytes */
export function withoutMetadata(bytes) {
    if (fourLetters(bytes, 0).startsWith("\xFF\xD8\xFF")) {
        return new Blob(stripJpeg(bytes));
    }
    if (fourLetters(bytes, 0) === "\x89PNG") {
        return new Blob(stripPng(bytes));
    }
    const isWebp = fourLetters(bytes, 0) === "RIFF" && fourLetters(bytes, 8) === "WEBP";
    return new Blob(isWebp ? stripWebp(bytes) : [bytes]);
}
