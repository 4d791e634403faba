#!/usr/bin/env bash
# Uses the build in FOLDER as others will, from a temporary folder outside the checkout. Linux only.
#   tests/package/check.sh FOLDER [CHECK...]
# shellcheck disable=SC2317 # The checks are called by name.
set -euo pipefail
cd "$(dirname "$0")/../.."
source scripts/dependencies.sh

[[ $# -ge 1 && -x $1/tessera ]] || fail "usage: tests/package/check.sh FOLDER [CHECK...]"
need_build_tools
need_from_debian pkg-config pkg-config
need_from_debian groff groff-base
need_from_debian git git
root=$PWD
build=$(cd "$1" && pwd)
pinned=$(cd .deps/env && pwd -P)
version=$("$build/tessera" --version | cut -d ' ' -f 2)
font=$pinned/fonts/Ubuntu-M.ttf
system_runtime=$("${CXX:-c++}" -print-file-name=libstdc++.so.6)
shift
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
installed=$work/staged/opt/tessera
export LC_ALL=C

# Runs a program with nothing in its environment but a Vulkan driver, which is what a user's machine adds.
clean() {
    timeout 300 env -i VK_DRIVER_FILES="$(compgen -G "$pinned/share/vulkan/icd.d/lvp_icd*.json")" "$@"
}

quietly() {
    "$@" >"$work/log" 2>&1 || { cat "$work/log" && fail "$* failed"; }
}

same() {
    diff "$2" "$3" || fail "$1"
}

# Prints the red of the pixel at ($2, $3) in the 640x360 PAM image $1.
red_at() {
    od -An -tu1 -N 1 -j "$(($(wc -c <"$1") - 4 * 640 * (360 - $3) + 4 * $2))" "$1" | tr -d ' '
}

# Both programs draw a shape in the middle, lit from above. Every route must give the same bytes as these.
draw_references() {
    printf 'v %s\n' '1 0 0' '0 0 -1' '-1 0 0' '0 0 1' '0 1 0' '0 -1 0' >gem.obj
    printf 'f %s\n' '1 2 5' '2 3 5' '3 4 5' '4 1 5' '2 1 6' '3 2 6' '4 3 6' '1 4 6' >>gem.obj
    clean "$build/examples/own_mesh" >own_mesh.pam
    clean "$build/tests/package/model_picture" gem.obj "$font" >model_picture.pam
    quietly clean "$build/tessera" render gem.obj -o first_picture.png
    local picture
    for picture in own_mesh.pam model_picture.pam; do
        (($(red_at $picture 335 130) > $(red_at $picture 335 255) + 20)) || fail "$picture is not lit from above"
        (($(red_at $picture 335 130) != $(red_at $picture 100 130))) || fail "$picture shows only its background"
    done
}

# Runs the programs that follow, which were built from host/.
expect_pictures() {
    local program name
    for program in "$@"; do
        name=$(basename "$program" _static)
        clean "$program" gem.obj "$font" >drawn.pam
        cmp drawn.pam "$name.pam" || fail "$program draws another picture"
    done
}

# Every library that the program $1 loads is under $2, or is the C library's.
expect_libraries_within() {
    local strays
    strays=$(env -i "$(command -v ldd)" "$1" | grep -F '=>' | grep -vF "=> $2/" |
        grep -vE '^\s*lib(c|m|dl|rt|pthread|resolv)\.so' || true)
    [[ -z $strays ]] || fail "$1 loads libraries from elsewhere: $strays"
}

build_host() {
    local folder=$1
    shift
    quietly cmake -S host -B "$folder" "$@"
    quietly cmake --build "$folder" --parallel "$(cores)"
    expect_pictures "$folder"/{own_mesh,model_picture}{,_static}
    local program
    for program in "$folder"/first_picture{,_static}; do
        clean "$program" gem.obj drawn.png
        cmp drawn.png first_picture.png || fail "$program draws another picture than the tool"
    done
    quietly clean "$folder/own_device"
    grep -q 'cover [1-9]' "$work/log" || fail "$folder/own_device draws nothing"
}

# Prints the global symbols that the files define, but for hidden ones.
exported() {
    readelf --wide "$@" | awk '$5 ~ /GLOBAL|WEAK|UNIQUE/ && $6 == "DEFAULT" && $7 != "UND" { print $8 }' | sort -u
}

check_headers() {
    local header flags=(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wcast-qual -Werror -fsyntax-only)
    for header in "$installed"/include/tessera/*.h; do
        grep -qF "<tessera/${header##*/}>" "$installed/include/tessera/tessera.h" || [[ $header == */tessera.h ]] ||
            fail "tessera.h leaves out ${header##*/}"
        echo "#include <tessera/${header##*/}>" >alone.h
        "${CC:-cc}" -x c -std=c11 -Wstrict-prototypes "${flags[@]}" -I"$installed/include" alone.h
        "${CXX:-c++}" -x c++ -std=c++11 -Wold-style-cast "${flags[@]}" -I"$installed/include" alone.h
    done
}

check_symbols() {
    # The preprocessor's reading of the headers, not that of the script which wrote the linker's lists.
    "${CC:-cc}" -E -P -x c -I"$installed/include" "$installed/include/tessera/tessera.h" | tr '\n' ' ' |
        grep -oE 'extern [^(;]*\btess_\w+\(' | grep -oE '\w+\($' | tr -d '(' | sort -u >declared
    exported --dyn-syms "$installed"/lib*/libtessera*.so >public
    [[ -s public ]] || fail "the shared libraries export nothing"
    same "the shared libraries (>) do not export just what the headers declare (<)" declared public
    if exported --syms "$installed"/lib*/libtessera*.a | grep -v '^tess_'; then
        fail "the static libraries export the symbols above"
    fi
    [[ $(readelf -d "$installed"/lib*/libtessera.so) == *"soname: [libtessera.so.${version%.*}]"* ]] ||
        fail "libtessera.so has the wrong soname"

    # The programs share the plumbing of src/base/, and nothing else of the library's insides.
    local objects plumbing
    mapfile -t objects < <(find "$build/apps" "$build/demos" -name '*.o')
    mapfile -t plumbing < <(find "$build/src" -path '*.dir/base/*.o')
    exported --syms "${plumbing[@]}" | sort -u - public >allowed
    if nm -u "${objects[@]}" | grep -oE '\btess_\w+' | sort -u | comm -23 - allowed | grep .; then
        fail "the tool calls the functions above, which are not public"
    fi
    echo "$(wc -l <public) public functions"
}

check_manual() {
    local page=$installed/share/man/man1/tessera.1 command
    groff -man -Tascii -ww -P-cbou "$page" >manual.txt 2>warnings
    [[ ! -s warnings ]] || fail "the manual page is faulty: $(cat warnings)"
    for command in $("$build/tessera" --help | sed -n '/^Commands/,/^$/s/^  \([a-z]\+\).*/\1/p'); do
        echo "$command"
        "$build/tessera" "$command" --help | sed -n 's/^  \(-[^ ]*\).*/\1/p'
    done | sort -u >helped
    sed -n '/^\.TP/{n;s/\\fR.*//;s/\\fB\|\\&\|\\//g;p}' "$page" | sort -u >described
    grep -qx -- --size described || fail "the manual page has no options"
    same "the manual page (>) and the help (<) differ" helped described
}

check_package() {
    local tree=$work/moved\ here/tessera scene
    mkdir unpacked "moved here"
    (cd unpacked && cmake -E tar xf "$build/tessera-$version"-linux-*.tar.xz)
    mv unpacked/tessera-* "$tree"
    if grep -rlF -e "$root" -e "$build" -e "$pinned" "$tree" || find "$tree" -lname '/*' -o -name '*lvp*' | grep .; then
        fail "the files above name a folder of this machine, or are a driver"
    fi
    local file
    for file in LICENSE third-party/{font-ttf-ubuntu/LICENCE.txt,wgpu-native/LICENSE.MIT,libfreetype6/docs/FTL.TXT} \
        third-party/xxhash/LICENSE; do
        [[ -s $tree/share/doc/tessera/$file ]] || fail "the package lacks $file"
    done
    for file in "$tree"/bin/* "$tree"/lib*/libtessera*.so; do
        expect_libraries_within "$file" "$tree"
    done
    clean LD_DEBUG=libs "$tree/bin/tessera" adapters >loaded 2>&1
    grep -q "calling init: $tree/.*/libvulkan.so.1" loaded || fail "the package does not use its own Vulkan loader"
    if grep -qF libSDL3 "$tree/bin/tessera"; then
        # With no such video driver, the viewer gives up as soon as it has loaded SDL.
        clean LD_DEBUG=libs SDL_VIDEO_DRIVER=none "$tree/bin/tessera" view gem.obj >loaded 2>&1 || true
        grep -q "calling init: $tree/.*/libSDL3.so.0" loaded || fail "the viewer does not use the package's SDL"
        expect_libraries_within "$tree"/lib*/tessera/libSDL3.so.0 "$tree"
    fi

    for scene in gem.obj "demo:rocks --count 20"; do
        local options
        read -ra options <<<"$scene --size 160x90 --shadows off --aa none"
        quietly clean "$build/tessera" render "${options[@]}" -o expected.png
        quietly clean "$tree/bin/tessera" render "${options[@]}" -o drawn.png --stats drawn.json
        cmp expected.png drawn.png || fail "the packaged tool draws another picture of $scene"
        grep -qE '"covered_pixels": [0-9]{3}' drawn.json || fail "the packaged tool draws next to nothing of $scene"
    done
    build_host from_package -DCMAKE_PREFIX_PATH="$tree" -DVERSION="$version"
}

check_find_package() {
    build_host found -DCMAKE_PREFIX_PATH="$installed" -DVERSION="$version"
    expect_libraries_within found/first_picture "$installed"
    expect_libraries_within found/model_picture_static "$installed"
    quietly cmake -S host -B earlier -DCMAKE_PREFIX_PATH="$installed" -DVERSION=0.0
    if cmake -S host -B refused -DCMAKE_PREFIX_PATH="$installed" -DVERSION=99.0 >log 2>&1; then
        fail "find_package accepts a release that is older than the one asked for"
    fi
}

check_pkg_config() {
    local flags
    PKG_CONFIG_PATH=$(compgen -G "$installed/lib*/pkgconfig")
    export PKG_CONFIG_PATH
    mkdir by_hand
    read -ra flags <<<"$(pkg-config --cflags --libs tessera)"
    "${CC:-cc}" host/own_mesh.c "${flags[@]}" -o by_hand/own_mesh
    read -ra flags <<<"$(pkg-config --cflags --libs tessera-import tessera-font)"
    "${CXX:-c++}" host/model_picture.cpp "${flags[@]}" -o by_hand/model_picture
    read -ra flags <<<"$(pkg-config --cflags --libs --static tessera-import tessera-font |
        sed -E 's/-l(tessera\w*)/-l:lib\1.a/g')"
    "${CXX:-c++}" host/model_picture.cpp "${flags[@]}" -o by_hand/model_picture_static
    expect_pictures by_hand/*
}

# The repository holds the checkout as it is now, committed or not.
make_repository() {
    [[ ! -d repository ]] || return 0
    mkdir repository
    tar -C "$root" --exclude __pycache__ -cf - CMakeLists.txt LICENSE Makefile README.md pyproject.toml apps cmake \
        demos examples include python scripts src | tar -C repository -xf -
    quietly git -C repository init --initial-branch main
    quietly git -C repository add .
    quietly git -C repository -c user.name=check -c user.email=check@localhost -c commit.gpgsign=false commit -m Tessera
}

check_fetch_content() {
    make_repository
    build_host fetched -DREPOSITORY="file://$work/repository" -DTESSERA_PREFIX="$pinned" -DTESSERA_FETCH=OFF
}

# The libraries that follow take nothing by a name that a host's own could have, but for the C library's, the
# unwinder's, WebGPU's and Python's. Weak references are the compiler's hooks.
expect_isolated() {
    if objdump -p "$@" | grep NEEDED |
        grep -vE ' (ld-linux|lib(c|m|dl|rt|pthread|gcc_s|wgpu_native|tessera)\.so|lib.*-tess[0-9a-f]{6}\.so)' ||
        nm --dynamic "$@" | grep -E '^[ 0-9a-f]{16} [^Aw] ' |
        grep -vE ' (tess[0-9a-f]*_|wgpu|_?Py|pthread_|_(init|fini|end|edata|_bss_start)\b)|@(GLIBC|GCC)_'; then
        fail "a host's libraries could stand in for the ones above"
    fi
}

expect_failure() {
    local words=$1 status=0
    shift
    "$@" >log 2>&1 || status=$?
    if [[ $status -ne 1 ]] || ! grep -qE "$words" log; then
        fail "$* ended with $status, and should say \"$words\": $(cat log)"
    fi
}

# assimp reads COLLADA in C++, and throws when it is broken.
check_late_loading() {
    local folder host
    folder=$(dirname "$(compgen -G "$installed/lib*/libtessera.so")")
    expect_isolated "$folder"/libtessera{,_import}.so "$folder"/tessera/*-tess*
    "${CC:-cc}" -shared -fPIC -Dmain=draw host/first_picture.c -I"$installed/include" -L"$folder" -ltessera_import \
        -ltessera -Wl,-rpath,"$folder" -o plug_in.so
    host=(clean "$build/tests/package/late_host" "$system_runtime" ./plug_in.so)
    "${host[@]}" gem.obj drawn.png
    cmp drawn.png first_picture.png || fail "a plug-in draws another picture than the tool"
    expect_failure broken.dae "${host[@]}" broken.dae drawn.png
}

# Installs $2 in the new environment $1, which borrows numpy, cffi and PIL, and draws with it.
expect_python_to_draw() {
    local python=$work/$1/bin/python
    "$root/.deps/python/bin/python" -m venv --system-site-packages --without-pip "$1"
    quietly "$python" -m pip install --no-index --no-cache-dir "$2"
    clean "$python" draw.py gem.dae "$1.npy" "$system_runtime"
    expect_failure broken.dae clean "$python" draw.py broken.dae drawn.npy "$system_runtime"
}

check_wheel() {
    local wheel package
    wheel=$(compgen -G "$build/tessera-$version-cp310-abi3-manylinux_*.whl") ||
        fail "there is no wheel: run \`make wheel\`"
    expect_python_to_draw from_wheel "$wheel"
    package=$(compgen -G "$work/from_wheel/lib/*/site-packages/tessera" | head -n 1)
    expect_isolated "$package"/_native.abi3.so "$package"/libs/*-tess*
    if grep -rlF -e "$root" -e "$build" -e "$pinned" "$package"; then
        fail "the files above name a folder of this machine"
    fi
    local file
    for file in "$package"/{py.typed,libs/libvulkan.so.1} \
        "$package-$version".dist-info/licenses/{LICENSE,third-party/{wgpu-native/LICENSE.MIT,assimp/LICENSE}}; do
        [[ -f $file ]] || fail "the wheel lacks $file"
    done
    expect_failure 'mesa-vulkan-drivers.*NVIDIA_DRIVER_CAPABILITIES' \
        clean VK_DRIVER_FILES=none from_wheel/bin/python draw.py gem.dae drawn.npy
}

check_pip() {
    make_repository
    expect_python_to_draw from_git "git+file://$work/repository"
}

cp -R "$root"/tests/package/{host,draw.py,gem.dae} .
sed 's/"#positions"/"#nothing"/' gem.dae >broken.dae
cp "$root"/examples/{first_picture,own_mesh,own_device}.c host/
DESTDIR=$work/elsewhere "$root/scripts/install.sh" "$build" /opt/tessera
mv elsewhere staged
draw_references
[[ $# -gt 0 ]] || set -- headers symbols manual package find_package pkg_config fetch_content late_loading wheel pip
for check in "$@"; do
    "check_$check"
    echo "passed: $check (at $SECONDS s)"
done
