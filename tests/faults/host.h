// A host that has opened a device by itself.
#ifndef TESTS_FAULTS_HOST_H
#define TESTS_FAULTS_HOST_H

#include "gpu/adapters.h"

// It sets no callbacks, so any error that the renderer lets through to it ends the process.
typedef struct host {
    WGPUInstance instance;
    WGPUAdapter adapter;
    WGPUDevice device;
} host;

// Takes over the instance. The device is NULL if it was refused.
host open_host(WGPUInstance instance);

// Accepts a zeroed one.
void close_host(const host *own);

#endif
