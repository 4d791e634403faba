# Lists what was skipped, from CTest's log of a run: whole tests, and cases inside cmocka and pytest runs that passed. A
# test gives its reason in a line that starts with "Skipped: ".
#   awk -f scripts/skipped.awk FOLDER/Testing/Temporary/LastTest.log

function list(reason) {
    if (count++ == 0) {
        print "\nSkipped:"
    }
    print "    " test (running != "" ? ", " running : "") ": " reason
    running = ""
}

/^[0-9]+\/[0-9]+ Test: / {
    test = $3
    running = ""
}
/^\[ RUN +\] / { running = $NF }
/^\[ +(OK|FAILED) +\] / { running = "" }
/^Skipped: / { list(substr($0, length("Skipped: ") + 1)) }
/^SKIPPED \[[0-9]+\] / { list(substr($0, index($0, "] ") + 2)) }
/^\[ +SKIPPED \] / && running != "" { list("it gave no reason") }

END {
    if (count == 0) {
        print "\nNothing was skipped."
    }
}
