#include "failing_meshopt.h"

#include <meshoptimizer.h>
#include <new>

namespace {

size_t failing = 0;
size_t asked = 0;
size_t live = 0;

void *allocate(size_t bytes) {
    if (++asked == failing) {
        throw std::bad_alloc();
    }
    live++;
    return ::operator new(bytes);
}

void release(void *memory) {
    live--;
    ::operator delete(memory);
}

} // namespace

void fail_meshopt_allocation(size_t number) {
    failing = number;
    asked = 0;
    if (number != 0) {
        meshopt_setAllocator(allocate, release);
    } else {
        meshopt_setAllocator(::operator new, ::operator delete);
    }
}

bool has_meshopt_failed(void) {
    return asked >= failing;
}

size_t live_meshopt_allocations(void) {
    return live;
}
