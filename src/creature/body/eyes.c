// An eye: a glossy ball with an iris, a pupil and a glint, under a lid. Each is turned on a lathe.
#include "base/memory.h"
#include "creature/body/figure.h"

#define AROUND 20
#define DEFAULT_PUPIL 0.5f
#define DEFAULT_IRIS 0.8f

// Two rings this far apart, in radians, make a crisp edge.
#define EDGE 0.025f

static const tess_vec3 black = {0.004f, 0.003f, 0.004f};
static const tess_vec3 white = {0.9f, 0.88f, 0.84f};

typedef struct ring {
    float angle;  // From the first pole.
    float radius; // As a fraction of the eye's.
    tess_vec3 colour;
} ring;

typedef struct lathe {
    tess_figure *figure;
    const tess_piece *piece;
    tess_figure_vertex vertex;
    tess_vec3 offset, pole; // In the eye's space, where it looks along +Z and has a radius of 1.
    uint32_t around;
    tess_finish finish;
} lathe;

static void add_point(lathe *work, const ring *at, float turn) {
    const tess_solid *solid = &work->piece->solid;
    const tess_vec3 side = tess_vec3_normalise(tess_vec3_add_scaled((tess_vec3){1, 0, 0}, work->pole, -work->pole.x));
    const tess_vec3 outward =
        tess_vec3_add_scaled(tess_vec3_scale(side, cosf(turn)), tess_vec3_cross(side, work->pole), sinf(turn));
    const tess_vec3 normal =
        tess_vec3_add_scaled(tess_vec3_scale(work->pole, cosf(at->angle)), outward, sinf(at->angle));
    const tess_vec3 local = tess_vec3_add_scaled(work->offset, normal, at->radius);
    work->vertex.position =
        tess_solid_leave(solid, tess_vec3_add_scaled(solid->samples[0].centre, local, solid->samples[0].radius));
    work->vertex.normal = tess_vec3_normalise(tess_solid_leave_normal(solid, normal));
    work->vertex.colour = at->colour;
    tess_figure_add_vertex(work->figure, &work->vertex);
}

// The first and the last ring are the poles.
static void turn(lathe *work, const ring *rings, size_t count) {
    const uint32_t first = work->figure->vertex_count;
    for (size_t i = 0; i < count; i++) {
        const uint32_t around = i == 0 || i + 1 == count ? 1 : work->around;
        for (uint32_t step = 0; step < around; step++) {
            add_point(work, &rings[i], 2.0f * TESS_PI * (float)step / (float)around);
        }
    }
    tess_figure_close_rings(work->figure, first, work->around, work->piece->is_mirrored, work->finish);
}

static void add_ball(lathe work, tess_vec3 colour) {
    const tess_creature_part *part = work.piece->part;
    const float pupil = asinf(part->pupil > 0.0f ? part->pupil : DEFAULT_PUPIL);
    const float iris = fmaxf(asinf(part->iris > 0.0f ? part->iris : DEFAULT_IRIS), pupil + 3.0f * EDGE);
    const float rest = TESS_PI - iris;
    const ring rings[] = {{0.0f, 1, black},
                          {0.5f * pupil, 1, black},
                          {pupil, 1, black},
                          {pupil + EDGE, 1, colour},
                          {0.5f * (pupil + EDGE + iris), 1, colour},
                          {iris, 1, tess_vec3_scale(colour, 0.2f)},
                          {iris + EDGE, 1, white},
                          {iris + 0.15f * rest, 1, white},
                          {iris + 0.35f * rest, 1, white},
                          {iris + 0.6f * rest, 1, white},
                          {TESS_PI, 1, white}};
    turn(&work, rings, TESS_COUNT(rings));
}

// Keeps the eye alive where no light happens to be reflected in it.
static void add_glint(lathe work) {
    const ring rings[] = {{0.0f, 0.2f, white}, {0.7f, 0.2f, white}, {1.5f, 0.2f, white}, {TESS_PI, 0.2f, white}};
    work.pole = tess_vec3_normalise((tess_vec3){-0.3f, 0.3f, 0.9f});
    work.offset = tess_vec3_scale(work.pole, 0.86f);
    work.around = 10;
    turn(&work, rings, TESS_COUNT(rings));
}

// Half of a slightly larger ball, with a dark rim.
static void add_lid(lathe work, tess_vec3 colour) {
    const tess_vec3 lash = tess_vec3_scale(colour, 0.06f);
    const ring rings[] = {{0.0f, 1.1f, colour}, {0.45f, 1.1f, colour},  {0.9f, 1.1f, colour},
                          {1.2f, 1.1f, colour}, {1.44f, 1.11f, colour}, {1.48f, 1.11f, lash},
                          {1.57f, 1.08f, lash}, {1.6f, 0.95f, lash},    {TESS_PI, 0.1f, lash}};
    const float elevation = (0.5f - work.piece->part->lid) * TESS_PI;
    work.pole = (tess_vec3){0.0f, cosf(elevation), -sinf(elevation)};
    work.finish = TESS_FINISH_SKIN;
    turn(&work, rings, TESS_COUNT(rings));
}

void tess_figure_add_eye(tess_figure *figure, const tess_anatomy *anatomy, uint32_t index, tess_binding binding) {
    const tess_piece *piece = &anatomy->pieces[index];
    lathe work = {.figure = figure,
                  .piece = piece,
                  .vertex = {.piece = index, .binding = binding, .owner = piece->bones[0], .is_coloured = true},
                  .pole = {0, 0, 1},
                  .around = AROUND,
                  .finish = TESS_FINISH_EYE};
    work.vertex.binding = piece->joint_count > 0 ? tess_binding_rigid(piece->first_bone) : binding;
    add_ball(work, anatomy->palette[TESS_TINT_IRIS]);
    add_glint(work);
    if (piece->part->lid > 0.0f) {
        work.vertex.binding = piece->joint_count > 0 ? tess_binding_rigid(piece->first_bone + 1) : binding;
        add_lid(work, anatomy->palette[piece->part->tint]);
    }
}
