#!/usr/bin/env bash
# On Debian, puts the sources of the libraries that the browser's build compiles in .deps/web-sources, by way of the
# machine's own mirror and keys. It needs no root, and changes nothing of apt's. Elsewhere it does nothing, and CMake
# fetches the makers' releases.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/dependencies.sh

# The first suite with a meshoptimizer of 1.0 or later. That is the unchanged copy in Godot's source: Debian's own
# package is too old.
suite=forky
libraries=(
    "meshoptimizer godot */thirdparty/meshoptimizer"
    "zstd libzstd *"
    "jansson jansson *"
    "freetype freetype *"
)
folder=$PWD/.deps/web-sources
keyring=/usr/share/keyrings/debian-archive-keyring.gpg

if [[ -f $folder/installed && $(<"$folder/installed") == "$suite ${libraries[*]}" ]]; then
    exit 0
fi
mirror=""
if grep -qsx ID=debian /etc/os-release; then
    # Without the release's information, this works before apt has ever been updated.
    # shellcheck disable=SC2016 # The field is apt's, not the shell's.
    mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' 'Component: main' \
        "Release: $(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)" | sed -n 1p)
fi
if [[ -z $mirror || ! -f $keyring ]]; then
    exit 0
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$work/lists/partial" "$work/cache"
echo "deb-src [signed-by=$keyring] $mirror $suite main" >"$work/sources.list"
apt=(apt-get -qq -o "Dir::Etc::SourceList=$work/sources.list" -o Dir::Etc::SourceParts=-
    -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work/cache" -o "APT::Sandbox::User=$(id -un)")

echo "Installing into .deps/web-sources from Debian $suite: meshoptimizer, zstd, jansson and FreeType" >&2
"${apt[@]}" update --error-on=any || fail "apt could not list the sources of Debian $suite"
rm -rf "$folder"
for library in "${libraries[@]}"; do
    read -r name package part <<<"$library"
    (cd "$work" && "${apt[@]}" source --download-only --only-source --tar-only "$package" >/dev/null) ||
        fail "apt could not fetch the source of $package"
    # Each goes where its makers' release has it.
    case $name in
        meshoptimizer) place=$folder/$name/src depth=3 ;;
        *) place=$folder/$name depth=1 ;;
    esac
    mkdir -p "$place"
    tar -xf "$work/$package"_*.orig.tar.?z -C "$place" --no-same-owner --strip-components $depth \
        --wildcards --no-wildcards-match-slash "$part"
done
echo "$suite ${libraries[*]}" >"$folder/installed"
