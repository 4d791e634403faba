# shellcheck shell=bash
# Readies an installed tree to be passed on. Sourced from the repository's root, after dependencies.sh.

# Fails if the folder $1, which cmake/install_licences.cmake has filled, lacks a licence.
need_all_licences() {
    local unlicensed
    unlicensed=$(find "$1" -type d -empty)
    [[ -z $unlicensed ]] || fail "licences are missing, for the reason above: $unlicensed"
}

# Conda writes its prefix into some libraries: the Vulkan loader looks there for drivers. On another machine that folder
# could be anyone's, so in the tree $1 it becomes /usr, with slashes to keep the length.
forget_conda_prefixes() {
    local records prefix file
    for records in .deps/*/conda-meta; do
        [[ -d $records ]] || continue
        prefix=$(cd "$records/.." && pwd -P)
        { grep -rlF "$prefix" "$1" || true; } | while read -r file; do
            OLD=$prefix perl -0777 -pi -e 's{\Q$ENV{OLD}\E}{"/usr" . "/" x (length($ENV{OLD}) - 4)}ge' "$file"
        done
    done
}
