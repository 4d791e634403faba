#include "viewer/async_load.h"

#include "session/drawing.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static void end_step(async_load *item, bool done) {
    if (!done) {
        const char *cause = report_last_error();
        snprintf(item->failure, sizeof item->failure, "%s", cause[0] != '\0' ? cause : "it could not be loaded");
    }
    item->is_busy = false;
}

static void load(void *argument) {
    async_load *item = argument;
    const bool loaded = session_load(&item->options, &item->session) && session_build(&item->session);
    const demo_scene *demo = item->session.input.demo;
    item->is_demo = demo != NULL;
    if (item->is_demo) {
        item->demo_light.environment = demo->environment;
    }
    end_step(item, loaded);
}

// The first frame compiles the shaders, which is what takes longest.
static void upload(void *argument) {
    async_load *item = argument;
    end_step(item, session_make_view(&item->session) && session_upload(&item->session) && draw_frame(&item->session));
}

static void start_step(async_load *item, void (*step)(void *argument)) {
    item->is_busy = true;
    item->has_thread = tess_thread_start(&item->thread, step, item);
    if (!item->has_thread) {
        end_step(item, FAIL("cannot start a thread to load %s: %s", async_load_name(item), strerror(errno)));
    }
}

static bool keep_path(const char **path, char copy[TESS_PATH_BYTES]) {
    if (*path == NULL) {
        return true;
    }
    const bool fits = snprintf(copy, TESS_PATH_BYTES, "%s", *path) < TESS_PATH_BYTES;
    *path = copy;
    return fits || FAIL("the path that starts '%.60s' is too long", copy);
}

async_load *async_load_start(const tool_options *options) {
    async_load *item = allocate(1, sizeof *item);
    if (item == NULL) {
        return NULL;
    }
    item->options = *options;
    if (!keep_path(&item->options.input, item->input_path) ||
        !keep_path(&item->options.shader_path, item->shader_path) ||
        !keep_path(&item->options.probe_path, item->probe_path)) {
        free(item);
        return NULL;
    }
    item->input_file = watch_begin(item->options.input);
    item->shader_file = watch_begin(item->options.shader_path);
    start_step(item, load);
    return item;
}

void async_load_upload(async_load *item, tess_renderer *renderer, picture_size size) {
    item->session.renderer = renderer;
    item->session.adapter = tess_renderer_describe_adapter(renderer);
    item->options.size = size;
    start_step(item, upload);
}

bool async_load_finish_step(async_load *item) {
    if (item->has_thread) {
        tess_thread_join(&item->thread);
    }
    item->has_thread = false;
    return item->failure[0] == '\0';
}

const char *async_load_name(const async_load *item) {
    return item->input_path + tess_folder_length(item->input_path);
}

bool async_load_set_preset(async_load *item, uint32_t preset) {
    tool_session *session = &item->session;
    item->options.preset = preset;
    session->around.environment = surroundings_environment(&item->options, item->is_demo ? &item->demo_light : NULL,
                                                           tess_scene_up_axis(session->scene));
    tess_error error;
    return succeeded(tess_scene_set_environment(session->scene, &session->around.environment, &error), &error);
}

void async_load_destroy(async_load *item) {
    if (item != NULL) {
        session_release(&item->session);
        free(item);
    }
}
