#!/usr/bin/env bash
# Fuzzes each target in turn, or those that are named. Corpora, logs and findings stay in FOLDER/fuzz/runs.
#   scripts/fuzz.sh FOLDER SECONDS [TARGET...]
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/dependencies.sh

[[ $# -ge 2 ]] || fail "usage: scripts/fuzz.sh FOLDER SECONDS [TARGET...]"
folder=$1/fuzz
seconds=$2
shift 2
targets=("$@")
[[ $# -gt 0 ]] || targets=(gltf ply obj stl off fbx threemf image hdr archive creature camera_path shader utf8)

command -v clang >/dev/null || fail "fuzzing needs Clang and libFuzzer; on Debian, install clang and libclang-rt-dev"
install_pins env
need_build_tools
cmake -S . -B "$folder" --log-level=NOTICE -DCMAKE_C_COMPILER=clang -DCMAKE_CXX_COMPILER=clang++ \
    -DCMAKE_BUILD_TYPE=Debug -DTESSERA_SANITISE=ON -DTESSERA_FUZZ=ON
cmake --build "$folder" --parallel "$(cores)" --target "${targets[@]/#/fuzzer_}"

for target in "${targets[@]}"; do
    run=$folder/runs/$target
    mkdir -p "$run/corpus"
    echo "== $target, for $seconds s"
    TESSERA_FUZZ_CORPUS=$run/corpus "$folder/tests/fuzz/fuzzer_$target" "$run/corpus" -max_total_time="$seconds" \
        -max_len=32768 -timeout=60 -rss_limit_mb=2048 -dict="tests/fuzz/dictionaries/$target.dict" \
        -artifact_prefix="$run/" >"$run/log" 2>&1 || fail "$target has a finding; see $run/log"
    grep DONE "$run/log"
done
