// Holds glTF files against the Khronos validator. Any error or warning is a fault.
//   node validate_gltf.mjs FILE...
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

// Only `require` looks in NODE_PATH.
const validator = createRequire(import.meta.url)("gltf-validator");
const WARNING = 1;

const paths = process.argv.slice(2);
let faults = 0;
for (const path of paths) {
    const { issues } = await validator.validateBytes(new Uint8Array(readFileSync(path)), { maxIssues: 20 });
    for (const issue of issues.messages.filter((each) => each.severity <= WARNING)) {
        console.error(`${path}: ${issue.pointer ?? issue.offset}: ${issue.message}`);
    }
    faults += issues.numErrors + issues.numWarnings;
}
console.log(`The validator found ${faults} errors and warnings in ${paths.length} files.`);
process.exitCode = faults === 0 && paths.length > 0 ? 0 : 1;
