// Checks every #include against the layout's table in docs/architecture.md: a folder of src/ uses only those above it,
// and the programs use none of them.
//   node scripts/layers.mjs FILE...
import {existsSync, readFileSync} from 'node:fs';
import {basename} from 'node:path';

// The shaders that call hosts' functions include what those may use.
const OPEN_TO_ALL = new Set(['tessera.wgsl']);

const files = process.argv.slice(2);
const table = readFileSync('docs/architecture.md', 'utf8').matchAll(/^\| (`src\/.*?) \|/gm);
const order = [...table].flatMap(row => [...row[1].matchAll(/`src\/(\w+)\/`/g)].map(folder => folder[1]));

const folderOf = path => (path.startsWith('src/') ? path.split('/')[1] : null);

// Shaders name each other without a folder, and a shared header gives a shader of its own name.
const shaderFolders = new Map(
    files.filter(path => /^src\/.*(\.wgsl|_shared\.h)$/.test(path))
        .map(path => [basename(path).replace(/\.h$/, '.wgsl'), folderOf(path)]));

function includedFolder(path, name) {
    if (path.endsWith('.wgsl')) {
        return OPEN_TO_ALL.has(name) ? null : (shaderFolders.get(name) ?? null);
    }
    return existsSync(`src/${name}`) ? folderOf(`src/${name}`) : null;
}

function faultsOf(path) {
    const own = folderOf(path);
    if (own !== null && !order.includes(own)) {
        return [`${path}: docs/architecture.md does not list src/${own}/`];
    }
    const names = [...readFileSync(path, 'utf8').matchAll(/^\s*#\s*include\s*["<](.*?)[">]/gm)].map(line => line[1]);
    return names.flatMap(name => {
        const used = includedFolder(path, name);
        const isAllowed = used === null || (own !== null && order.indexOf(used) <= order.indexOf(own));
        return isAllowed ? [] : [`${path}: includes ${name}, but may not use src/${used}/`];
    });
}

const faults = files.filter(path => !path.startsWith('tests/')).flatMap(faultsOf);
faults.forEach(fault => console.error(fault));
process.exitCode = faults.length === 0 && order.length > 0 ? 0 : 1;
