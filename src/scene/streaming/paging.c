#include "scene/streaming/paging.h"

#include "base/maths.h"
#include "base/os/os_threads.h"
#include "base/thread_pool.h"
#include "scene/scene_shared.h"

#include <inttypes.h>

#define FEWEST_DEFAULT_THREADS 2u
#define MOST_DEFAULT_THREADS 8u
#define MANY_PAGES 65536u

// What one frame takes in, so that a burst of pages does not make it late.
#define ROWS_PER_TURN ((2u << 20) / TESS_ROW_BYTES)

// A view that is no longer drawn loses its claim after this many frames of the others.
#define DEMAND_LIFE_TICKS 256u

// A page that fails is tried again at once, and from then on ever more rarely. The pauses go by the clock, because a
// view that has settled draws no frames.
#define PROMPT_ATTEMPTS 3u
#define FIRST_PAUSE_SECONDS 0.5
#define MOST_PAUSE_DOUBLINGS 5u

static const tess_allocator *allocator_of(const tess_paging *paging) {
    return &paging->residency.heap->scatter->renderer->allocator;
}

static tess_status extend(tess_paging *paging, uint32_t capacity, tess_error *error) {
    if (!tess_page_budget_extend(allocator_of(paging), &paging->budget, paging->residency.numbers.size, capacity) ||
        !tess_residency_extend(allocator_of(paging), &paging->residency, capacity)) {
        return TESS_OUT_OF_MEMORY(error, "the scene's pages");
    }
    return TESS_OK;
}

tess_status tess_paging_create(tess_heap *heap, const tess_scene_desc *desc, tess_paging *paging, tess_error *error) {
    if (desc->max_pages > TESS_MAX_PAGES) {
        return TESS_FAIL(error, TESS_ERROR_UNSUPPORTED, "a scene has at most %u pages, not %u", TESS_MAX_PAGES,
                         desc->max_pages);
    }
    paging->grows = desc->max_pages == 0;
    paging->thread_count = tess_min_u32(desc->paging_threads, TESS_MOST_THREADS);
    if (!tess_residency_create(&heap->scatter->renderer->allocator, heap, &paging->residency)) {
        return TESS_OUT_OF_MEMORY(error, "the scene's pages");
    }
    return paging->grows ? TESS_OK : extend(paging, desc->max_pages, error);
}

void tess_paging_release(const tess_allocator *allocator, tess_paging *paging) {
    for (tess_page_demand *demand = paging->demands; demand != NULL; demand = demand->next) {
        demand->paging = NULL;
    }
    tess_page_loader_destroy(paging->loader);
    tess_page_budget_release(allocator, &paging->budget);
    tess_residency_release(allocator, &paging->residency);
}

tess_status tess_paging_reserve(tess_paging *paging, tess_range old, uint32_t count, tess_error *error) {
    const tess_ranges *numbers = &paging->residency.numbers;
    const uint64_t needed = tess_ranges_size_for(numbers, old, count, numbers->size + 1);
    if (!paging->grows || needed == numbers->size) {
        return TESS_OK;
    }
    if (needed > TESS_MAX_PAGES) {
        return TESS_FAIL(error, TESS_ERROR_CAPACITY,
                         "the scene would need %" PRIu64 " pages, but %u is the most there can be", needed,
                         TESS_MAX_PAGES);
    }
    return extend(paging, (uint32_t)tess_min_u64(tess_grown_size(numbers->size, needed, MANY_PAGES), TESS_MAX_PAGES),
                  error);
}

static tess_status start_loader(tess_paging *paging, tess_error *error) {
    const uint32_t usual =
        tess_min_u32(tess_max_u32(tess_core_count() / 2, FEWEST_DEFAULT_THREADS), MOST_DEFAULT_THREADS);
    paging->loader =
        tess_page_loader_create(allocator_of(paging), paging->thread_count != 0 ? paging->thread_count : usual);
    return paging->loader != NULL ? TESS_OK : TESS_OUT_OF_MEMORY(error, "the scene's pages");
}

tess_status tess_paging_make_room(tess_paging *paging, uint32_t slot, const tess_hierarchy *hierarchy,
                                  tess_error *error) {
    const uint32_t count = hierarchy->info.pages;
    if (count == 0) {
        return TESS_OK;
    }
    const tess_ranges *numbers = &paging->residency.numbers;
    const tess_range old = paging->residency.meshes[slot].numbers;
    TESS_TRY(tess_paging_reserve(paging, old, count, error));
    if (!tess_ranges_have_room(numbers, old, count)) {
        return TESS_FAIL(error, TESS_ERROR_CAPACITY,
                         "the mesh has %u pages, but the scene has room for %u; raise max_pages", count,
                         tess_ranges_longest_free(numbers));
    }
    return paging->loader != NULL ? TESS_OK : start_loader(paging, error);
}

void tess_paging_follow_heap(tess_paging *paging) {
    if (paging->residency.places.size != paging->residency.heap->paged_rows) {
        paging->budget.ceiling_rows = 0;
        paging->needs_plan = true;
    }
    paging->totals.evictions += tess_residency_follow_heap(&paging->residency);
}

void tess_paging_add_mesh(tess_paging *paging, uint32_t slot, const tess_hierarchy *hierarchy, uint32_t row) {
    tess_residency_add_mesh(&paging->residency, slot, hierarchy, row);
    paging->needs_plan = true;
}

void tess_paging_remove_mesh(tess_paging *paging, uint32_t slot) {
    if (paging->loader == NULL || paging->residency.meshes[slot].hierarchy == NULL) {
        return;
    }
    const tess_range numbers = paging->residency.meshes[slot].numbers;
    tess_page_loader_abandon(paging->loader, numbers.first, numbers.first + numbers.count);
    for (tess_page_demand *demand = paging->demands; demand != NULL; demand = demand->next) {
        const uint32_t first = tess_min_u32(numbers.first, demand->count);
        memset(demand->priorities + first, 0, tess_min_u32(numbers.count, demand->count - first));
    }
    tess_residency_remove_mesh(&paging->residency, slot);
    paging->needs_plan = true;
}

uint32_t tess_paging_priority_count(const tess_paging *paging) {
    return paging->loader != NULL ? paging->residency.numbers.size + 1 : 0;
}

void tess_paging_attach(tess_paging *paging, tess_page_demand *demand) {
    demand->paging = paging;
    demand->next = paging->demands;
    paging->demands = demand;
}

void tess_paging_detach(tess_page_demand *demand) {
    if (demand->paging == NULL) {
        return;
    }
    tess_page_demand **link = &demand->paging->demands;
    while (*link != demand) {
        link = &(*link)->next;
    }
    *link = demand->next;
    demand->paging->needs_plan = true;
    demand->paging = NULL;
}

// Children have higher numbers than their parents, and after an exact plan no higher priority.
static void evict_up_to(tess_paging *paging, uint32_t priority) {
    tess_page_budget *budget = &paging->budget;
    for (uint32_t number = paging->residency.number_end - 1; number > 0; number--) {
        if (paging->residency.states[number] == TESS_PAGE_RESIDENT && budget->priorities[number] <= priority) {
            tess_residency_evict(&paging->residency, number);
            paging->totals.evictions++;
        }
    }
    budget->next_victim = budget->victim_end;
}

static void plan(tess_paging *paging) {
    uint8_t *merged = paging->budget.priorities;
    const uint32_t count = paging->residency.number_end;
    memset(merged, 0, count);
    for (const tess_page_demand *demand = paging->demands; demand != NULL; demand = demand->next) {
        const uint8_t *wanted = demand->priorities;
        const size_t end =
            paging->tick - demand->last_drawn <= DEMAND_LIFE_TICKS ? tess_min_u32(count, demand->count) : 0;
        for (size_t number = 0; number < end; number++) {
            merged[number] = wanted[number] > merged[number] ? wanted[number] : merged[number];
        }
    }
    const uint32_t step_before = paging->budget.step;
    tess_page_budget_plan(&paging->budget, &paging->residency, paging->tick, paging->is_waiting);
    // At such a step, frames also draw pages that are not needed but happen to be left, which a still picture must not.
    const uint32_t step = paging->budget.step;
    if (paging->is_waiting && step > step_before && step >= TESS_PAGE_EXACT_STEPS) {
        evict_up_to(paging, step);
    }
    paging->failed_count = 0;
    paging->next_attempt = 0.0;
    paging->needs_plan = false;
}

static bool evict_one(tess_paging *paging) {
    tess_page_budget *budget = &paging->budget;
    while (budget->next_victim < budget->victim_end) {
        const uint32_t number = budget->order[budget->next_victim++];
        if (paging->residency.pages[number].resident_children == 0) {
            tess_residency_evict(&paging->residency, number);
            paging->totals.evictions++;
            return true;
        }
    }
    return false;
}

// The gaps between pages depend on what was wanted before and on the order in which reads finished. A frame that cannot
// wait becomes coarser for them, but a still picture must not, so its pages are loaded again, with no gaps.
static void make_room(tess_paging *paging) {
    if (paging->is_waiting && !paging->has_repacked) {
        paging->has_repacked = true;
        evict_up_to(paging, UINT8_MAX);
    } else {
        tess_page_budget_squeeze(&paging->budget);
    }
    paging->needs_plan = true;
}

static bool install(tess_paging *paging, const tess_loaded_page *loaded) {
    while (!tess_residency_install(&paging->residency, loaded->number, loaded->rows)) {
        if (!evict_one(paging)) {
            make_room(paging);
            return false;
        }
    }
    paging->residency.pages[loaded->number].failures = 0;
    paging->budget.missing_count--;
    paging->totals.loads++;
    return true;
}

static void note_failure(tess_paging *paging, const tess_loaded_page *loaded) {
    tess_page *page = &paging->residency.pages[loaded->number];
    page->failures++;
    if (page->failures >= PROMPT_ATTEMPTS) {
        const uint32_t doublings = tess_min_u32(page->failures - PROMPT_ATTEMPTS, MOST_PAUSE_DOUBLINGS);
        page->next_attempt = paging->now + ldexp(FIRST_PAUSE_SECONDS, (int)doublings);
    }
    paging->totals.failures++;
    paging->totals.last_failure = loaded->error;
}

typedef struct intake {
    tess_paging *paging;
    uint32_t rows;
} intake;

// Returns whether the load is done with.
static bool take_in(void *user, const tess_loaded_page *loaded) {
    intake *taken = user;
    tess_paging *paging = taken->paging;
    if (loaded->number == 0) {
        return true;
    }
    const tess_page_state parents = tess_residency_state_of_parents(&paging->residency, loaded->number);
    const bool is_needed = tess_page_is_needed(&paging->budget, loaded->number);
    if (loaded->error.status != TESS_OK) {
        note_failure(paging, loaded);
    } else if (is_needed && parents != TESS_PAGE_ABSENT) {
        if (parents == TESS_PAGE_LOADING || taken->rows >= ROWS_PER_TURN || !install(paging, loaded)) {
            return false;
        }
        taken->rows += paging->residency.uses[loaded->number].rows;
    }
    paging->totals.read_bytes += loaded->stored_bytes;
    if (paging->residency.states[loaded->number] != TESS_PAGE_RESIDENT) {
        paging->residency.states[loaded->number] = TESS_PAGE_ABSENT;
        paging->needs_plan |= is_needed;
    }
    return true;
}

static bool is_pausing(const tess_paging *paging, const tess_page *page) {
    return page->failures >= PROMPT_ATTEMPTS && paging->now < page->next_attempt;
}

// The most urgent first, which puts parents before their children.
static void queue_loads(tess_paging *paging) {
    tess_page_budget *budget = &paging->budget;
    tess_residency *residency = &paging->residency;
    for (; budget->missing_end > budget->missing_first; budget->missing_end--) {
        const uint32_t number = budget->order[budget->missing_end - 1];
        const tess_page *page = &residency->pages[number];
        const bool is_due = residency->states[number] == TESS_PAGE_ABSENT && !is_pausing(paging, page);
        if (is_due && tess_residency_state_of_parents(residency, number) != TESS_PAGE_ABSENT) {
            if (!tess_page_loader_queue(paging->loader, residency->meshes[page->mesh].hierarchy, page->group, number)) {
                return;
            }
            residency->states[number] = TESS_PAGE_LOADING;
        }
        paging->failed_count += page->failures >= PROMPT_ATTEMPTS;
        if (is_pausing(paging, page) && (paging->next_attempt == 0.0 || page->next_attempt < paging->next_attempt)) {
            paging->next_attempt = page->next_attempt;
        }
    }
}

// Returns whether frames will now look different.
static bool do_share(tess_paging *paging, bool *has_more) {
    const uint32_t step_before = paging->budget.step;
    const uint64_t changes_before = paging->totals.loads + paging->totals.evictions;
    // The records of meshes that were just added must land before any change to them.
    tess_scatter_flush(paging->residency.heap->scatter);
    if (paging->needs_plan) {
        plan(paging);
    }
    intake taken = {.paging = paging};
    // A page may have overtaken its parent.
    while (tess_page_loader_offer(paging->loader, take_in, &taken)) {
    }
    tess_residency_commit(&paging->residency);
    queue_loads(paging);
    tess_page_loader_start(paging->loader);
    *has_more = paging->needs_plan || taken.rows >= ROWS_PER_TURN;
    return paging->budget.step != step_before || paging->totals.loads + paging->totals.evictions != changes_before;
}

bool tess_paging_turn(tess_paging *paging) {
    if (paging->loader == NULL) {
        return false;
    }
    paging->tick++;
    paging->needs_plan |= tess_paging_is_retry_due(paging);
    paging->now = tess_os_seconds();
    bool has_more = false;
    return do_share(paging, &has_more);
}

tess_status tess_paging_wait(tess_paging *paging, bool *changed, tess_error *error) {
    if (paging->loader == NULL) {
        return TESS_OK;
    }
    for (uint32_t number = 1; number < paging->residency.number_end; number++) {
        paging->residency.pages[number].failures = 0;
    }
    paging->needs_plan = true;
    paging->now = tess_os_seconds();
    paging->is_waiting = true;
    paging->has_repacked = false;
    for (bool has_more = true; !tess_paging_is_idle(paging);) {
        if (!has_more) {
            tess_page_loader_wait(paging->loader);
        }
        *changed |= do_share(paging, &has_more);
    }
    paging->is_waiting = false;
    if (paging->failed_count == 0) {
        return TESS_OK;
    }
    return TESS_FAIL(error, paging->totals.last_failure.status, "%s", paging->totals.last_failure.message);
}

bool tess_paging_is_idle(const tess_paging *paging) {
    return paging->loader == NULL || (!paging->needs_plan && tess_page_loader_count(paging->loader) == 0);
}

bool tess_paging_is_retry_due(const tess_paging *paging) {
    return paging->next_attempt != 0.0 && tess_os_seconds() >= paging->next_attempt;
}

bool tess_paging_is_complete(const tess_paging *paging) {
    return paging->residency.resident_count == paging->residency.numbers.taken && paging->budget.step == 0;
}

tess_paging_info tess_paging_describe(const tess_paging *paging) {
    tess_paging_info info = paging->totals;
    info.coarsening = exp2f((float)paging->budget.step / TESS_STEPS_PER_OCTAVE);
    info.room_bytes = (uint64_t)paging->residency.places.size * TESS_ROW_BYTES;
    if (paging->loader != NULL) {
        info.pages = paging->residency.numbers.taken;
        info.resident_pages = paging->residency.resident_count;
        info.missing_pages = paging->budget.missing_count;
        info.failed_pages = paging->failed_count;
        info.resident_bytes = (uint64_t)paging->residency.places.taken * TESS_ROW_BYTES;
        info.wanted_bytes = paging->budget.wanted_rows * TESS_ROW_BYTES;
    }
    return info;
}
