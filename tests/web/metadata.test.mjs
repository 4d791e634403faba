// What is taken from an image's file before a browser decodes it. It needs no browser and no build.
import assert from "node:assert/strict";
import { test } from "node:test";

import { withoutMetadata } from "../../web/src/metadata.js";
import { callPngLinear, turnJpeg, turnPng, turnWebp } from "./exif.mjs";

const text = (...parts) => Buffer.from(parts.join(""), "latin1");
const strip = async (bytes) => Buffer.from(await withoutMetadata(bytes).arrayBuffer());

// Only their outlines are right. The pixels look like metadata.
const PNG = text("\x89PNG\r\n\x1a\n", "\0\0\0\x0dIHDR", "h".repeat(17), "\0\0\0\x04IDATeXIf....", "\0\0\0\0IEND....");
const JPEG = text("\xff\xd8", "\xff\xee\0\x07Adobe", "\xff\xda\0\x02", "\xff\xe1\0\x02", "\xff\xd9");
const WEBP = text("RIFF\x24\0\0\0WEBP", "VP8X\x0a\0\0\0\x10", "\0".repeat(9), "VP8L\x05\0\0\0EXIF.\0");

const PAIRS = [[callPngLinear(turnPng(PNG)), PNG], [turnJpeg(JPEG), JPEG], [turnWebp(WEBP), WEBP]];

test("orientations and colour spaces go, and all else stays", async () => {
    const padded = Buffer.concat([JPEG.subarray(0, 2), text("\xff\xff"), turnJpeg(JPEG).subarray(2)]);
    for (const [given, expected] of [...PAIRS, [padded, JPEG], [text("GIF89a"), text("GIF89a")]]) {
        assert.deepEqual(await strip(given), expected);
    }
});

test("a file that is cut or damaged anywhere only gets shorter", async () => {
    for (const [given] of PAIRS) {
        for (let at = 0; at < given.length; at++) {
            for (const bad of [given.subarray(0, at), given.with(at, 0), given.with(at, 255)]) {
                assert.ok((await strip(bad)).length <= bad.length);
            }
        }
    }
});
