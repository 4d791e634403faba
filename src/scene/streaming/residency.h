// Which pages are on the device, and the group records that tell the device so.
//
// A page is there only while the pages of all its parents are, so whatever set is there holds a whole cut. The device
// takes a group whose page is absent as fine enough, and draws the clusters that were made from it.
#ifndef TESS_SCENE_STREAMING_RESIDENCY_H
#define TESS_SCENE_STREAMING_RESIDENCY_H

#include "mesh/hierarchy.h"
#include "scene/heap.h"

#define TESS_MOST_CHANGED_GROUPS 4096u

typedef enum tess_page_state {
    TESS_PAGE_UNUSED,
    TESS_PAGE_ABSENT,
    TESS_PAGE_LOADING,
    TESS_PAGE_RESIDENT
} tess_page_state;

typedef struct tess_page {
    uint32_t mesh, group;
    tess_range place;                     // Among `places`, while it is resident,
    uint32_t children, resident_children; // as these are known then.
    double next_attempt;                  // On the pager's clock.
    uint32_t failures;                    // In a row.
    bool is_displaced;                    // Only within tess_residency_follow_heap.
} tess_page;

typedef struct tess_page_use {
    uint32_t rows;
    uint32_t last_wanted; // In the pager's ticks.
} tess_page_use;

// A mesh's pages have a run of numbers, in the order of its groups, so parents come before their children.
typedef struct tess_paged_mesh {
    const tess_hierarchy *hierarchy; // NULL if the slot has no mesh with pages.
    uint32_t row;
    tess_range numbers;
} tess_paged_mesh;

typedef struct tess_mesh_group {
    uint32_t mesh, group;
} tess_mesh_group;

typedef struct tess_residency {
    tess_heap *heap;
    tess_paged_mesh *meshes; // By the scene's slots.
    uint32_t mesh_capacity;
    tess_ranges places;  // The heap's room for pages, from its start.
    tess_ranges numbers; // They start at 1.
    uint32_t number_end; // None from here on has been used.
    tess_page *pages;    // By number,
    uint8_t *states;     // as these two are, which every plan scans.
    tess_page_use *uses;
    uint32_t resident_count;
    uint64_t total_rows;

    tess_mesh_group changed[TESS_MOST_CHANGED_GROUPS]; // Whose records must be written again.
    uint32_t changed_count;
} tess_residency;

// These three are false if there is no memory. Release it then too.
bool tess_residency_create(const tess_allocator *allocator, tess_heap *heap, tess_residency *residency);
bool tess_residency_reserve_meshes(const tess_allocator *allocator, tess_residency *residency, uint32_t capacity);
bool tess_residency_extend(const tess_allocator *allocator, tess_residency *residency, uint32_t page_capacity);
void tess_residency_release(const tess_allocator *allocator, tess_residency *residency);

// There must be numbers for its pages. This writes its group records, and keeps its archive open until it is removed.
void tess_residency_add_mesh(tess_residency *residency, uint32_t slot, const tess_hierarchy *hierarchy, uint32_t row);
void tess_residency_remove_mesh(tess_residency *residency, uint32_t slot);

// A page's parents, as indices of its mesh's groups.
typedef struct tess_parents {
    const tess_paged_mesh *mesh;
    const uint32_t *groups;
    uint32_t count;
} tess_parents;

tess_parents tess_residency_parents(const tess_residency *residency, uint32_t number);

// 0 for a group that is pinned.
static inline uint32_t tess_page_number(const tess_paged_mesh *mesh, uint32_t group) {
    const uint32_t pinned = mesh->hierarchy->pinned_groups;
    return group < pinned ? 0 : mesh->numbers.first + group - pinned;
}

// That of the parent which is furthest from being resident.
tess_page_state tess_residency_state_of_parents(const tess_residency *residency, uint32_t number);

// Its parents must be resident. False if the heap has no room.
bool tess_residency_install(tess_residency *residency, uint32_t number, const void *rows);

// It must have no resident child, and must not have been installed since the last commit.
void tess_residency_evict(tess_residency *residency, uint32_t number);

// The room in which every page is sure to fit, however those that are resident now lie.
uint64_t tess_residency_rows_for_all(const tess_residency *residency);

// After the heap has been resized. Returns how many pages it has evicted, for want of room.
uint32_t tess_residency_follow_heap(tess_residency *residency);

// Sends what has been installed, and the records that have changed.
void tess_residency_commit(tess_residency *residency);

#endif
