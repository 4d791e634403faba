# A thin front for CMake; docs/building.md describes the targets and the options.
BUILD ?= build
CMAKE_FLAGS ?=
CTEST_FLAGS ?=
FUZZ_SECONDS ?= 600
FUZZ_TARGETS ?=
PREFIX ?= /usr/local

.PHONY: all native test demo sanitise tsan fuzz dawn gltf bench test-bench format lint types analyse clean
.PHONY: check-all install package wheel test-install test-package test-windows web web-test
.NOTPARALLEL:

all:
	@BUILD_PINS=python/checks scripts/build.sh "$(BUILD)" $(CMAKE_FLAGS)

# The same, but it fetches no Python.
native:
	@scripts/build.sh "$(BUILD)" $(CMAKE_FLAGS)

test: all
	@scripts/test.sh "$(BUILD)" $(CTEST_FLAGS)

check-all:
	@scripts/check_all.sh

demo:
	@BUILD_TARGETS=tessera_tool scripts/build.sh "$(BUILD)" $(CMAKE_FLAGS)
	"$(BUILD)/tessera" render demo:rocks -o "$(BUILD)/demo.png" --size 1920x1080
	@echo "The picture is in $$(cd "$(BUILD)" && pwd)/demo.png"

install: native
	@DESTDIR="$(DESTDIR)" scripts/install.sh "$(BUILD)" "$(PREFIX)"
	@echo "Tessera is installed in $(DESTDIR)$(PREFIX)"

package: native
	@scripts/package.sh "$(BUILD)"

wheel:
	@BUILD_PINS=python BUILD_TARGETS=tessera_python scripts/build.sh "$(BUILD)" $(CMAKE_FLAGS)
	@scripts/wheel.sh "$(BUILD)"

test-install: all wheel
	@tests/package/check.sh "$(BUILD)" headers symbols manual find_package late_loading wheel

test-package: all package wheel
	@tests/package/check.sh "$(BUILD)"

test-windows: all
	@scripts/windows.sh "$(BUILD)"

sanitise:
	@scripts/build.sh "$(BUILD)/sanitised" -DCMAKE_BUILD_TYPE=Debug -DTESSERA_SANITISE=ON $(CMAKE_FLAGS)
	@scripts/test.sh "$(BUILD)/sanitised" --label-regex '^(cpu|sanitised)$$' $(CTEST_FLAGS)

tsan:
	@scripts/tsan.sh "$(BUILD)/tsan" $(CMAKE_FLAGS)

fuzz:
	@scripts/fuzz.sh "$(BUILD)" $(FUZZ_SECONDS) $(FUZZ_TARGETS)

dawn: all
	@scripts/dawn.sh "$(BUILD)"

gltf: all
	@scripts/gltf.sh "$(BUILD)"

web:
	@scripts/web.sh "$(BUILD)" $(filter -DTESSERA_%,$(CMAKE_FLAGS))

web-test: all web
	@scripts/web_test.sh "$(BUILD)"

bench: all
	@scripts/bench.sh "$(BUILD)" $(if $(DRAGON),--dragon "$(DRAGON)") $(BENCH_FLAGS)

test-bench: all
	@scripts/bench.sh "$(BUILD)" --test

format:
	@scripts/format.sh

lint: all
	@scripts/lint.sh "$(BUILD)"

types:
	@scripts/types.sh

analyse: all
	@scripts/analyse.sh "$(BUILD)"

# Removes only what CMake made a build folder of, whatever BUILD names.
clean:
	@if [ -f "$(BUILD)/CMakeLists.txt" ]; then \
	    echo "error: $(BUILD) holds sources, so it was not removed" >&2; exit 1; \
	elif [ -f "$(BUILD)/CMakeCache.txt" ] || [ -f "$(BUILD)/sanitised/CMakeCache.txt" ] || \
	    [ -f "$(BUILD)/tsan/CMakeCache.txt" ] || [ -f "$(BUILD)/fuzz/CMakeCache.txt" ] || \
	    [ -f "$(BUILD)/web/wasm/CMakeCache.txt" ] || [ -f "$(BUILD)/pip/CMakeCache.txt" ]; then \
	    rm -rf "$(BUILD)"; \
	elif [ -e "$(BUILD)" ]; then \
	    echo "error: $(BUILD) is not a build folder, so it was not removed" >&2; exit 1; \
	fi
