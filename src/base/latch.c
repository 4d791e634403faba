#include "base/latch.h"

void tess_latch_begin(tess_latch *latch) {
    pthread_mutex_init(&latch->mutex, NULL);
    pthread_cond_init(&latch->opened, NULL);
    latch->is_open = false;
}

void tess_latch_open(tess_latch *latch) {
    pthread_mutex_lock(&latch->mutex);
    latch->is_open = true;
    pthread_cond_signal(&latch->opened);
    pthread_mutex_unlock(&latch->mutex);
}

void tess_latch_wait(tess_latch *latch) {
    pthread_mutex_lock(&latch->mutex);
    while (!latch->is_open) {
        pthread_cond_wait(&latch->opened, &latch->mutex);
    }
    pthread_mutex_unlock(&latch->mutex);
    pthread_cond_destroy(&latch->opened);
    pthread_mutex_destroy(&latch->mutex);
}
