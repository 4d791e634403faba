// XXH64, which tells content apart but is no defence against forgery.
#ifndef TESS_BASE_CHECKSUM_H
#define TESS_BASE_CHECKSUM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// With a seed of zero.
uint64_t tess_checksum(const void *bytes, size_t size);

// Makes `sum` depend on these bytes too.
void tess_checksum_add(uint64_t *sum, const void *bytes, size_t size);

// False unless it is a regular file that can be read.
bool tess_checksum_file(const char *path, uint64_t *sum);

#endif
