/** Returns the mean, and percentiles by nearest rank, as `tessera bench` does. */
export function summarise(values) {
    const sorted = values.toSorted((a, b) => a - b);
    const percentile = (percent) => sorted[Math.ceil((sorted.length * percent) / 100) - 1];
    const mean = sorted.reduce((sum, value) => sum + value, 0) / sorted.length;
    return { mean, p50: percentile(50), p95: percentile(95), max: percentile(100) };
}
