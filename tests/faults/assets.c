#include "faults/assets.h"

shared_assets assets;

static void finish_copying(tess_read_request *read, const tess_error *error) {
    (void)read;
    assert_null(error);
}

int make_assets(void **state) {
    (void)state;
    assert_ok(tess_species_compile(tess_creature_preset("fish"), NULL, &assets.species, &test_error));
    assets.arm = make_tentacle(4);
    tess_shape rock;
    assert_ok(tess_shape_blob(&(tess_blob_desc){.segments = 40, .frequency = 3}, &rock, &test_error));
    const tess_model_instance instance = {.material = TESS_NO_INDEX, .transform = tess_mat4_identity()};
    const tess_model model = {.mesh_count = 1,
                              .meshes = &(tess_model_mesh){.name = "rock"},
                              .geometries = &rock.geometry,
                              .instance_count = 1,
                              .instances = &instance};
    tess_reader reader;
    assert_ok(tess_bake_memory(&model, NULL, &reader, &test_error));
    assets.archive_size = (size_t)reader.size;
    assets.archive_bytes = malloc(assets.archive_size);
    reader.read(reader.user, &(tess_read_request){.size = assets.archive_size,
                                                  .destination = assets.archive_bytes,
                                                  .finish = finish_copying});
    reader.close(reader.user);
    tess_shape_release(&rock);
    return 0;
}

int release_assets(void **state) {
    (void)state;
    tess_species_destroy(assets.species);
    release_tentacle(&assets.arm);
    free(assets.archive_bytes);
    return 0;
}
