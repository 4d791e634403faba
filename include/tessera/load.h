/// Any file to a scene: a model, a `.tess` file or a creature's spec, told apart by its content. Part of
/// tessera_import.
#ifndef TESSERA_LOAD_H
#define TESSERA_LOAD_H

#include <tessera/actor.h>
#include <tessera/camera_path.h>
#include <tessera/creature.h>
#include <tessera/import.h>

typedef struct tess_load_options {
    tess_import_options import; ///< Its allocator serves the whole load.
    uint32_t seed;              ///< Picks a creature's variant.
    bool two_sided;             ///< Makes every material two-sided.

    // tess_asset_open and tess_asset_compile read none of the rest.

    tess_build_options build;

    /// For all of the scene's geometry: a model that does not fit what is left is paged, as by tess_asset_fit. A new
    /// scene gets it as its own.
    uint64_t geometry_budget;

    tess_actor_desc actor;
} tess_load_options;

/// Makes a scene of the file, as its first actor. `options` may be NULL.
TESS_API tess_status tess_scene_load(tess_renderer *renderer, const char *path, const tess_load_options *options,
                                     tess_scene **scene, tess_error *error);

/// Loads a further file into a scene. `options` and `actor` may be NULL.
TESS_API tess_status tess_scene_load_actor(tess_scene *scene, const char *path, const tess_load_options *options,
                                           tess_actor *actor, tess_error *error);

/// The first step of those two, which needs no GPU. tess_asset_fit and tess_scene_add_actor are the others. `options`
/// may be NULL.
TESS_API tess_status tess_asset_open(const char *path, const tess_load_options *options, tess_asset **asset,
                                     tess_error *error);

/// The same for a creature's spec that is at hand, such as a preset. `name` is for messages, and may be NULL.
TESS_API tess_status tess_asset_compile(const tess_creature_spec *spec, const char *name,
                                        const tess_load_options *options, tess_asset **asset, tess_error *error);

/// Reads the JSON that docs/cameras.md describes, from a file or a pipe. A single camera's file gives a path that
/// stands still. `allocator` may be NULL.
TESS_API tess_status tess_camera_path_read(const char *file, const tess_allocator *allocator, tess_camera_path **path,
                                           tess_error *error);

/// Reads a camera's JSON, as tess_view_save_files writes it and docs/cameras.md describes it. `origin` is as in
/// tess_camera_path_at, and `size` receives its picture's width and height. Either may be NULL.
TESS_API tess_status tess_camera_read(const char *file, const double *origin, tess_camera *camera, uint32_t size[2],
                                      tess_error *error);

/// Numbered files of one camera each. Frame F has file F's, at `start_time` + F / `frame_rate`, as in a sequence.
typedef struct tess_camera_frames {
    const char *pattern; ///< Such as "camera%04d.json".

    /// The files that must be there. Those that go on from them without a gap, on either side, are read too, so that
    /// any part of a range has the same cameras and motion.
    uint32_t first, last;

    double start_time;
    double frame_rate; ///< Default TESS_DEFAULT_FRAME_RATE.
} tess_camera_frames;

TESS_API tess_status tess_camera_path_read_frames(const tess_camera_frames *frames, const tess_allocator *allocator,
                                                  tess_camera_path **path, tess_error *error);

/// Gives tess_scene_label_by_name the rules in a JSON file, which docs/batch.md describes. `allocator` may be NULL.
TESS_API tess_status tess_scene_load_labels(tess_scene *scene, const char *path, const tess_allocator *allocator,
                                            tess_error *error);

#endif
