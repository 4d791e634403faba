// Chooses what clang-tidy checks. Writes OUTPUT/compile_commands.json with one command for each FILE, since clang-tidy
// would check a file once for every target that has it, and lists those files in OUTPUT/files, each followed by a zero
// byte. Fails if the build in FOLDER does not compile a FILE, since clang-tidy would guess its options.
//   node compile_commands.mjs FOLDER OUTPUT FILE...
import { mkdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const [folder, output, ...files] = process.argv.slice(2);
const all = JSON.parse(readFileSync(join(folder, "compile_commands.json"), "utf8"));
// Reversed, so that a file's first command is the one kept.
const byFile = new Map(all.reverse().map((command) => [realpathSync(command.file), command]));

const chosen = [];
for (const file of files) {
    const command = byFile.get(realpathSync(file));
    if (command) {
        chosen.push(command);
    } else {
        console.error(`${file}: error: no target compiles this file, so it cannot be checked`);
        process.exitCode = 1;
    }
}
mkdirSync(output, { recursive: true });
writeFileSync(join(output, "compile_commands.json"), JSON.stringify(chosen));
writeFileSync(join(output, "files"), chosen.map((command) => `${command.file}\0`).join(""));
