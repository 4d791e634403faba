#!/usr/bin/env bash
# Tests the Makefile and its scripts in a copy of their own, with stand-ins for conda and CMake on a bare PATH.
# shellcheck source=tests/build/common.sh
source "$(dirname "$0")/common.sh"

cp -R "$root/Makefile" "$root/scripts" "$root/cmake" .
mkdir bin
for program in awk bash dirname getconf make mkdir rm sed sort touch uname; do
    ln -s "$(command -v "$program")" bin/
done

# Writes the program bin/$1, which prints how it was called and then runs $2.
stand_in() {
    printf '#!/usr/bin/env bash\necho "%s $*"\n%s\n' "$1" "$2" >"bin/$1"
    chmod +x "bin/$1"
}
stand_in cmake 'echo version 3.20.0'
stand_in ninja 'echo 1.10.0'

# Leaves conda's record of each package that it is asked for.
stand_in_for_conda() {
    # shellcheck disable=SC2016 # The stand-in expands these.
    stand_in "$1" 'while [[ $1 != --prefix ]]; do shift; done
mkdir -p "$2/conda-meta"
for word in "$@"; do [[ $word != *==* ]] || touch "$2/conda-meta/${word/==/-}-0.json"; done'
}

bare_make() {
    env -i PATH="$PWD/bin" make "$@"
}

installs_with_any_conda() {
    local tool
    for tool in micromamba mamba conda; do
        stand_in_for_conda $tool
        expect pass "$tool create .*/.deps/env --override-channels --channel conda-forge .*meshoptimizer==$(
            pinned meshoptimizer) .*cmake --build build" bare_make
        rm -r .deps bin/$tool
    done
    expect pass "No micromamba, mamba or conda.*cmake --build build" bare_make
}

installs_only_when_needed() {
    stand_in_for_conda micromamba
    expect pass "micromamba create" bare_make
    expect pass "^cmake -S" bare_make
    sed 's/^env draco=.*/env draco=9.9/' "$root/cmake/pins.txt" >cmake/pins.txt
    expect pass "micromamba install .*draco==9.9" bare_make
}

explains_a_failed_install() {
    stand_in conda 'exit 1'
    expect fail "conda could not install into .deps/env" bare_make
    rm bin/conda
    stand_in cmake 'echo version 3.9.6'
    expect fail "cannot find cmake.*micromamba, mamba or conda" bare_make
}

builds_only_the_tool_for_the_demo() {
    mkdir build
    stand_in tessera ''
    mv bin/tessera build/
    expect pass "cmake --build build --target tessera_tool --parallel .*tessera render demo:" bare_make demo
}

fetches_python_only_for_what_needs_it() {
    stand_in_for_conda micromamba
    expect pass "Tessera is installed" bare_make install PREFIX=/opt/tessera
    expect pass "" test ! -e .deps/python
    expect fail "create .*/.deps/python .*cffi==.*--target tessera_python" bare_make wheel
    expect fail "" compgen -G ".deps/python/conda-meta/pytest-*"
    expect pass "install .*/.deps/python .*pytest==" bare_make
}

cleans_only_build_folders() {
    mkdir build pictures
    touch build/CMakeCache.txt CMakeCache.txt CMakeLists.txt
    expect fail "not a build folder" bare_make clean BUILD=pictures
    expect fail "holds sources" bare_make clean BUILD=.
    expect pass "" bare_make clean
    expect pass "" test ! -e build -a -d pictures
}

"$1"
