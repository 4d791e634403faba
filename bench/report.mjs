// The results as Markdown.

const RASTER_NOTE =
    "A GPU with little raster hardware, such as the H100, flatters compute: it slows the peers and the `-hardware` " +
    "and `-forward` rows far more than it slows Tessera's default path.";

function figure(value) {
    if (!Number.isFinite(value)) {
        return "-";
    }
    return Math.abs(value) >= 100 ? Math.round(value).toLocaleString("en") : value.toPrecision(3);
}

function table(headings, rows) {
    const line = (cells) => `| ${cells.join(" | ")} |`;
    return rows.length > 0 ? [line(headings), `|${"---|".repeat(headings.length)}`, ...rows.map(line)].join("\n") : "";
}

function frameTable(rows) {
    const times = (series) => (series ? [series.p50, series.p95, series.mean].map(figure).join(" / ") : "-");
    const cells = ({ name, result }) => [
        `${name}${result.timings_void ? " (void)" : ""}${result.overflow ? " (coarser than asked)" : ""}`,
        ...[result.gpu_ms, result.cpu_ms, result.wall_ms].map(times),
        figure(result.drawn.triangles),
        figure(result.peak_device_bytes / 2 ** 20),
    ];
    const headings = ["Row", "GPU ms: p50 / p95 / mean", "CPU ms", "Wall ms", "Drawn triangles", "Peak device MiB"];
    return table(headings, rows.filter(({ result }) => result?.wall_ms).map(cells));
}

function targetTable(targets) {
    const cells = ({ row, what, relation, limit, value, verdict }) => [
        row,
        what,
        figure(value),
        `${relation} ${limit}`,
        verdict === "missed" ? "**missed**" : verdict,
    ];
    return table(["Row", "Measure", "Figure", "Target", "Verdict"], targets.map(cells));
}

export function markdown({ adapter, host, tiny, timings_void, rows, targets }) {
    const unmeasured = rows.filter(({ status }) => status !== "measured");
    const blocks = [
        `Adapter: ${adapter?.name ?? "none"}. Processor: ${host.processor}, ${host.cores} cores.`,
        timings_void ? "**Timings from a software adapter are void.**" : "",
        tiny ? "**With `--tiny`, the figures say nothing about the targets.**" : "",
        frameTable(rows),
        targetTable(targets),
        rows.some(({ result }) => result?.peer) ? RASTER_NOTE : "",
        unmeasured.map(({ name, status, reason }) => `- ${name}: ${status}: ${reason.split("\n")[0]}`).join("\n"),
    ];
    return `${blocks.filter((block) => block !== "").join("\n\n")}\n`;
}
