// What is costly to make, and the tests of faults share.
#ifndef TESTS_FAULTS_ASSETS_H
#define TESTS_FAULTS_ASSETS_H

#include "render/tentacle.h"

// Made once, and only read.
typedef struct shared_assets {
    tess_species *species;
    tentacle arm;
    uint8_t *archive_bytes; // Of one rock, with pages.
    size_t archive_size;
} shared_assets;

extern shared_assets assets;

// As a group's set-up and tear-down.
int make_assets(void **state);
int release_assets(void **state);

#endif
