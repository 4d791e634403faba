// A target takes its `value` from its row's result and from `others`, the results by name of the rows that it `needs`.
// Unless `isTiming` is false, it is void beside a software adapter.

export const atMost = (what, limit, value, more) => ({ what, relation: "at most", limit, value, ...more });
export const atLeast = (what, limit, value, more) => ({ what, relation: "at least", limit, value, ...more });

export const gpuWithin = (limit) => atMost("GPU p50, ms", limit, ({ gpu_ms }) => gpu_ms?.p50);

/** How many times longer the row `other` takes. `clock` is "wall" or "GPU". */
export function fasterThan(other, limit, clock) {
    const median = (result) => result[`${clock.toLowerCase()}_ms`]?.p50;
    const ratio = (result, others) => median(others[other]) / median(result);
    return atLeast(`${clock} p50 of ${other} over this`, limit, ratio, { needs: [other] });
}

export const STATIC_SCENE = [
    atMost("CPU p50, ms", 0.5, ({ cpu_ms }) => cpu_ms.p50),
    atMost("GPU p95 over p50", 1.3, ({ gpu_ms }) => gpu_ms?.p95 / gpu_ms?.p50),
];

function judge(target, row, results) {
    const { what, relation, limit, needs = [], isTiming = true } = target;
    const sources = [row.name, ...needs].map((name) => results[name]);
    const value = sources.includes(undefined) ? undefined : target.value(results[row.name], results);
    const judged = { row: row.name, what, relation, limit };
    if (!Number.isFinite(value)) {
        return { ...judged, value: null, verdict: "not measured" };
    }
    if (isTiming && sources.some((result) => result.timings_void)) {
        return { ...judged, value, verdict: "void" };
    }
    return { ...judged, value, verdict: (relation === "at most" ? value <= limit : value >= limit) ? "met" : "missed" };
}

/** Returns a verdict for every target of `rows`, given the results by name of those that were measured. */
export function judgeAll(rows, results) {
    return rows.flatMap((row) => row.targets.map((target) => judge(target, row, results)));
}
