#include "base/latch.h"

void tess_latch_begin(tess_latch *latch) {
    tess_mutex_begin(&latch->mutex);
    tess_condition_begin(&latch->opened);
    latch->is_open = false;
}

void tess_latch_open(tess_latch *latch) {
    tess_mutex_lock(&latch->mutex);
    latch->is_open = true;
    tess_condition_wake_one(&latch->opened);
    tess_mutex_unlock(&latch->mutex);
}

void tess_latch_wait(tess_latch *latch) {
    tess_mutex_lock(&latch->mutex);
    while (!latch->is_open) {
        tess_condition_wait(&latch->opened, &latch->mutex);
    }
    tess_mutex_unlock(&latch->mutex);
    tess_condition_end(&latch->opened);
    tess_mutex_end(&latch->mutex);
}
