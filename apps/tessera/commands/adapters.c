#include "commands/commands.h"

#include "common/report.h"
#include "report/json.h"
#include "report/statistics.h"

#define MOST_ADAPTERS 64

static bool print_json(const tess_adapter_info *adapters, uint32_t count) {
    json_t *list = json_array();
    for (uint32_t i = 0; i < count; i++) {
        json_t *described = statistics_adapter(&adapters[i]);
        if (json_object_set_new(described, "index", json_integer(i)) != 0) {
            json_decref(described);
            described = NULL;
        }
        list = json_with_item(list, described);
    }
    return json_write(stdout, list);
}

// The library says what to install when it is asked for a renderer.
static bool explain_no_adapter(void) {
    tess_renderer *renderer = NULL;
    tess_error error = {.message = "there is no WebGPU adapter"};
    if (tess_renderer_create(NULL, &renderer, &error) == TESS_OK) {
        tess_renderer_destroy(renderer);
    }
    return FAIL("%s", error.message);
}

bool command_adapters(const tool_options *options) {
    tess_adapter_info adapters[MOST_ADAPTERS];
    uint32_t count = tess_list_adapters(adapters, MOST_ADAPTERS);
    if (count == 0) {
        return explain_no_adapter();
    }
    if (count > MOST_ADAPTERS) {
        report_warning("only the first %d of %u adapters are listed", MOST_ADAPTERS, count);
        count = MOST_ADAPTERS;
    }
    if (options->json) {
        return print_json(adapters, count);
    }
    for (const tess_adapter_info *adapter = adapters; adapter < adapters + count; adapter++) {
        printf("%d  %s: %s, %s, %s, %s%s\n", (int)(adapter - adapters), adapter->name,
               adapter->software ? "software" : "hardware", adapter->backend, adapter->driver,
               adapter->timer ? "timer" : "no timer", adapter == adapters ? " (default)" : "");
    }
    return true;
}
