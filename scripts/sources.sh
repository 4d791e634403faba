# shellcheck shell=bash
# Lists the project's files for the scripts that check them. Sourced from the repository's root.

# Prints the files that have one of the given extensions, each followed by a zero byte.
sources() {
    local folder extension
    for folder in include src demos apps web python examples bench tests scripts; do
        for extension in "$@"; do
            if [[ -d $folder ]]; then
                find "$folder" -type f -name "*.$extension" -print0
            fi
        done
    done
}
