// Brings the pages that views want onto the device, within a budget. Nothing here waits but tess_paging_wait.
//
//   a view's frame -> priorities -> page_budget.h -> page_loader.h -> residency.h -> the next frame
#ifndef TESS_SCENE_STREAMING_PAGING_H
#define TESS_SCENE_STREAMING_PAGING_H

#include "scene/streaming/page_budget.h"
#include "scene/streaming/page_loader.h"

// A view keeps a word for each page and camera in one buffer.
#define TESS_MAX_PAGES 5000000u

// What one view wants. The view owns it, and either side may go first.
typedef struct tess_page_demand {
    struct tess_paging *paging; // NULL unless it is on that one's list.
    struct tess_page_demand *next;
    uint8_t *priorities; // By page number, as scene_shared.h defines them; 0 if the page is not wanted.
    uint32_t count;      // Of those. The scene may have gained numbers since the view last drew it.
    uint32_t last_drawn; // In ticks.
} tess_page_demand;

// Until a mesh has pages it has no loader, and does nothing.
typedef struct tess_paging {
    tess_residency residency;
    tess_page_budget budget;
    tess_page_loader *loader;
    uint32_t thread_count;
    bool grows; // In its count of pages.
    tess_page_demand *demands;
    uint32_t tick; // One for each frame of any view.
    bool needs_plan;
    bool is_waiting, has_repacked; // Within tess_paging_wait.
    uint32_t failed_count;         // Of the missing pages that the plan has come to.
    double now;                    // As of the last turn. It stands still within tess_paging_wait, so that that ends.
    double next_attempt;           // The earliest of those pages'. Zero if none is pausing.
    tess_paging_info totals;
} tess_paging;

// Release it on failure too.
tess_status tess_paging_create(tess_heap *heap, const tess_scene_desc *desc, tess_paging *paging, tess_error *error);
void tess_paging_release(const tess_allocator *allocator, tess_paging *paging);

// Makes numbers for `count` pages in place of `old`, which may be none, unless their count is stated.
tess_status tess_paging_reserve(tess_paging *paging, tess_range old, uint32_t count, tess_error *error);

// After this, the hierarchy's pages can take the place of those of the mesh in `slot`.
tess_status tess_paging_make_room(tess_paging *paging, uint32_t slot, const tess_hierarchy *hierarchy,
                                  tess_error *error);

// After the heap has been resized.
void tess_paging_follow_heap(tess_paging *paging);

// For a hierarchy with pages, whose block is at `row`. It writes the group records.
void tess_paging_add_mesh(tess_paging *paging, uint32_t slot, const tess_hierarchy *hierarchy, uint32_t row);

// For any mesh.
void tess_paging_remove_mesh(tess_paging *paging, uint32_t slot);

// How many priorities a demand needs: 0 until a mesh has pages.
uint32_t tess_paging_priority_count(const tess_paging *paging);

void tess_paging_attach(tess_paging *paging, tess_page_demand *demand);

// Accepts one that is not attached.
void tess_paging_detach(tess_page_demand *demand);

// Does one frame's share of the work, and returns whether frames will now look different.
bool tess_paging_turn(tess_paging *paging);

// Does all of it.
tess_status tess_paging_wait(tess_paging *paging, bool *changed, tess_error *error);

// Whether all that is needed is resident, apart from what cannot be read.
bool tess_paging_is_idle(const tess_paging *paging);

// Whether the next turn would try a page again that could not be read.
bool tess_paging_is_retry_due(const tess_paging *paging);

// Whether every page is resident and in use, so that no demand could change anything.
bool tess_paging_is_complete(const tess_paging *paging);

tess_paging_info tess_paging_describe(const tess_paging *paging);

#endif
