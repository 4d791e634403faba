#include "works.h"

#include "picture.h"

#define TURN (2.0f * TESS_PI)

static void add_quad(soup *mesh, const tess_vec3 points[4], bool is_red) {
    const tess_vec4 colour = is_red ? (tess_vec4){1.0f, 0.0f, 0.0f, 1.0f} : (tess_vec4){0.58f, 0.58f, 0.58f, 1.0f};
    for (size_t half = 0; half < 2; half++) {
        const corner corners[3] = {{.position = points[0], .colour = colour},
                                   {.position = points[half + 1], .colour = colour},
                                   {.position = points[half + 2], .colour = colour}};
        soup_add(mesh, corners, 0);
    }
}

static void add_turned_box(soup *mesh, tess_vec3 centre, tess_vec3 size, tess_mat4 turn, bool is_red) {
    static const uint32_t faces[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                         {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    const tess_box box = {tess_vec3_scale(size, -0.5f), tess_vec3_scale(size, 0.5f)};
    for (size_t face = 0; face < 6; face++) {
        tess_vec3 points[4];
        for (size_t index = 0; index < 4; index++) {
            points[index] =
                tess_vec3_add(centre, tess_mat4_transform_point(turn, tess_box_corner(box, faces[face][index])));
        }
        add_quad(mesh, points, is_red);
    }
}

static void add_box(soup *mesh, tess_vec3 centre, tess_vec3 size, bool is_red) {
    add_turned_box(mesh, centre, size, tess_mat4_identity(), is_red);
}

// From `start` along `run`, and pushed aside by `bend` times a sine of so many half waves. Its ends are open.
typedef struct tube {
    tess_vec3 start, run, bend;
    float half_waves, radius;
    uint32_t sides, segments;
    bool is_red;
} tube;

static tess_vec3 tube_point(const tube *shape, uint32_t segment, uint32_t side) {
    const float along = (float)segment / (float)shape->segments;
    const float phase = along * shape->half_waves * TESS_PI;
    const tess_vec3 heading =
        tess_vec3_normalise(tess_vec3_add_scaled(shape->run, shape->bend, cosf(phase) * shape->half_waves * TESS_PI));
    const tess_vec3 across =
        tess_vec3_normalise(tess_vec3_reject(tess_vec3_across(tess_vec3_normalise(shape->run)), heading));
    const float angle = TURN * (float)(side % shape->sides) / (float)shape->sides;
    tess_vec3 point =
        tess_vec3_add_scaled(tess_vec3_add_scaled(shape->start, shape->run, along), shape->bend, sinf(phase));
    point = tess_vec3_add_scaled(point, across, shape->radius * cosf(angle));
    return tess_vec3_add_scaled(point, tess_vec3_cross(heading, across), shape->radius * sinf(angle));
}

static void add_tube(soup *mesh, tube shape) {
    for (uint32_t segment = 0; segment < shape.segments; segment++) {
        for (uint32_t side = 0; side < shape.sides; side++) {
            const tess_vec3 points[4] = {tube_point(&shape, segment, side), tube_point(&shape, segment, side + 1),
                                         tube_point(&shape, segment + 1, side + 1),
                                         tube_point(&shape, segment + 1, side)};
            add_quad(mesh, points, shape.is_red);
        }
    }
}

// The place of one of `count` things in a row that is centred on zero.
static float place(uint32_t index, uint32_t count, float spacing) {
    return ((float)index - 0.5f * (float)(count - 1)) * spacing;
}

static void add_bricks(soup *mesh, float red_share) {
    uint32_t seed = 1;
    for (uint32_t row = 0; row < 60; row++) {
        for (uint32_t column = 0; column < 50; column++) {
            add_box(mesh,
                    TESS_VEC3(place(column, 50, 0.225f) + 0.1125f * (float)(row % 2), place(row, 60, 0.075f), 0.0f),
                    TESS_VEC3(0.215f, 0.065f, 0.1f), tess_random(&seed) < red_share);
        }
    }
}

static void bricks(soup *mesh) {
    add_bricks(mesh, 0.0f);
}

static void mixed_bricks(soup *mesh) {
    add_bricks(mesh, 0.3f);
}

static void fence(soup *mesh) {
    for (uint32_t plank = 0; plank < 400; plank++) {
        add_box(mesh, TESS_VEC3(place(plank, 400, 0.12f), 0.0f, 0.0f), TESS_VEC3(0.1f, 6.0f, 0.02f), false);
    }
}

static void railings(soup *mesh) {
    for (uint32_t floor = 0; floor < 6; floor++) {
        const float y = place(floor, 6, 3.0f);
        add_box(mesh, TESS_VEC3(0.0f, y + 0.55f, 0.0f), TESS_VEC3(30.0f, 0.05f, 0.05f), true);
        add_box(mesh, TESS_VEC3(0.0f, y - 0.55f, 0.0f), TESS_VEC3(30.0f, 0.03f, 0.03f), false);
        for (uint32_t bar = 0; bar < 250; bar++) {
            add_box(mesh, TESS_VEC3(place(bar, 250, 0.12f), y, 0.0f), TESS_VEC3(0.02f, 1.1f, 0.02f), false);
        }
    }
}

static void pipes(soup *mesh) {
    for (uint32_t pipe = 0; pipe < 120; pipe++) {
        add_tube(mesh, (tube){.start = {-6.0f, place(pipe / 2, 60, 0.15f), 0.3f * (float)(pipe % 2)},
                              .run = {12.0f, 0.0f, 0.0f},
                              .radius = 0.02f + 0.01f * (float)(pipe % 3),
                              .sides = 16,
                              .segments = 6,
                              .is_red = pipe % 5 == 0});
    }
}

static void close_pipes(soup *mesh) {
    for (uint32_t pipe = 0; pipe < 150; pipe++) {
        add_tube(mesh, (tube){.start = {-5.0f, place(pipe, 150, 0.05f), 0.0f},
                              .run = {10.0f, 0.0f, 0.0f},
                              .radius = 0.015f,
                              .sides = 12,
                              .segments = 8});
    }
}

static void wires(soup *mesh) {
    for (uint32_t wire = 0; wire < 60; wire++) {
        add_tube(mesh, (tube){.start = {-10.0f, place(wire, 60, 0.2f) + 1.0f, 0.1f * (float)(wire % 4)},
                              .run = {20.0f, 0.0f, 0.0f},
                              .bend = {0.0f, -2.0f, 0.0f},
                              .half_waves = 1.0f,
                              .radius = 0.008f,
                              .sides = 6,
                              .segments = 48});
    }
}

static void tangle(soup *mesh) {
    uint32_t seed = 4;
    for (uint32_t wire = 0; wire < 150; wire++) {
        const tess_vec3 start = random_point(&seed);
        const tess_vec3 run = tess_vec3_subtract(random_point(&seed), start);
        add_tube(mesh,
                 (tube){start, run, tess_vec3_scale(random_point(&seed), 0.15f), 2.0f, 0.004f, 6, 20, wire % 3 == 0});
    }
}

static void chain_link(soup *mesh) {
    for (uint32_t wire = 0; wire < 80; wire++) {
        add_tube(mesh, (tube){.start = {place(wire, 80, 0.05f), -1.0f, 0.0f},
                              .run = {0.0f, 2.0f, 0.0f},
                              .bend = {wire % 2 == 0 ? 0.027f : -0.027f, 0.0f, 0.004f},
                              .half_waves = 30.0f,
                              .radius = 0.002f,
                              .sides = 4,
                              .segments = 60});
    }
}

static void grate(soup *mesh) {
    for (uint32_t bar = 0; bar < 200; bar++) {
        add_box(mesh, TESS_VEC3(place(bar, 200, 0.03f), 0.0f, 0.0f), TESS_VEC3(0.004f, 6.0f, 0.025f), false);
        add_box(mesh, TESS_VEC3(0.0f, place(bar, 200, 0.03f), 0.0f), TESS_VEC3(6.0f, 0.004f, 0.006f), false);
    }
}

static void louvres(soup *mesh) {
    for (uint32_t slat = 0; slat < 800; slat++) {
        add_turned_box(mesh, TESS_VEC3(place(slat % 8, 8, 1.05f), place(slat / 8, 100, 0.06f), 0.0f),
                       TESS_VEC3(1.0f, 0.05f, 0.003f), tess_mat4_rotation(TESS_VEC3(1.0f, 0.0f, 0.0f), -0.9f), false);
    }
}

static void stairs(soup *mesh) {
    for (uint32_t tread = 0; tread < 600; tread++) {
        add_box(mesh, TESS_VEC3(place(tread % 6, 6, 5.0f), place(tread / 6, 100, 0.18f), -place(tread / 6, 100, 0.25f)),
                TESS_VEC3(4.0f, 0.04f, 0.28f), false);
    }
}

static void roof_tiles(soup *mesh) {
    for (uint32_t tile = 0; tile < 2000; tile++) {
        const tess_vec3 foot = {place(tile % 50, 50, 0.2f), place(tile / 50, 40, 0.2f), -place(tile / 50, 40, 0.15f)};
        for (uint32_t strip = 0; strip < 4; strip++) {
            tess_vec3 points[4];
            for (uint32_t index = 0; index < 4; index++) {
                const float across = (float)(strip + (index == 1 || index == 2)) / 4.0f;
                const float up = index >= 2 ? 1.0f : 0.0f;
                points[index] = tess_vec3_add(
                    foot, TESS_VEC3(0.22f * across, 0.24f * up, 0.04f * sinf(TESS_PI * across) - 0.21f * up));
            }
            add_quad(mesh, points, true);
        }
    }
}

// Grey boards, with a red wall showing between them.
static void cladding(soup *mesh) {
    add_box(mesh, TESS_VEC3(0.0f, 0.0f, -0.13f), TESS_VEC3(16.0f, 12.0f, 0.2f), true);
    for (uint32_t board = 0; board < 1600; board++) {
        add_box(mesh, TESS_VEC3(place(board % 16, 16, 1.0f), place(board / 16, 100, 0.12f), 0.0f),
                TESS_VEC3(0.99f, 0.1f, 0.02f), false);
    }
}

static void bolts(soup *mesh) {
    add_box(mesh, TESS_VEC3(0.0f, 0.0f, -0.01f), TESS_VEC3(4.0f, 3.0f, 0.02f), false);
    for (uint32_t bolt = 0; bolt < 3000; bolt++) {
        add_box(mesh, TESS_VEC3(place(bolt % 60, 60, 0.065f), place(bolt / 60, 50, 0.058f), 0.005f),
                TESS_VEC3(0.02f, 0.02f, 0.01f), true);
    }
}

static void gravel(soup *mesh) {
    uint32_t seed = 6;
    for (uint32_t stone = 0; stone < 5000; stone++) {
        const tess_vec3 centre = random_point(&seed);
        const float size = 0.008f + 0.012f * tess_random(&seed);
        add_turned_box(mesh, centre, TESS_VEC3(size, 1.5f * size, 0.7f * size), random_placement(&seed, 0.0f), false);
    }
}

// One connected sheet, with a square hole in every cell.
static void perforated(soup *mesh) {
    for (uint32_t cell = 0; cell < 201 * 151; cell++) {
        const float x = place(cell % 201, 201, 0.01f);
        const float y = place(cell / 201, 151, 0.01f);
        const float right = place(cell % 201 + 1, 201, 0.01f);
        const float top = place(cell / 201 + 1, 151, 0.01f);
        if (cell % 201 % 2 == 0 || cell / 201 % 2 == 0) {
            add_quad(mesh, (tess_vec3[]){{x, y, 0.0f}, {right, y, 0.0f}, {right, top, 0.0f}, {x, top, 0.0f}}, false);
        }
    }
}

// They touch, so each corner belongs to several.
static void stacked_blocks(soup *mesh) {
    for (uint32_t block = 0; block < 3000; block++) {
        add_box(mesh, TESS_VEC3(place(block % 60, 60, 0.25f), place(block / 60, 50, 0.25f), 0.0f),
                TESS_VEC3(0.25f, 0.25f, 0.25f), false);
    }
}

static void touching_boards(soup *mesh) {
    for (uint32_t board = 0; board < 1200; board++) {
        add_box(mesh, TESS_VEC3(place(board % 8, 8, 2.0f), place(board / 8, 150, 0.0625f), 0.0f),
                TESS_VEC3(2.0f, 0.0625f, 0.02f), false);
    }
}

// Each laps over the one below.
static void weatherboards(soup *mesh) {
    for (uint32_t board = 0; board < 1200; board++) {
        add_turned_box(mesh,
                       TESS_VEC3(place(board % 10, 10, 1.5f) + 0.5f * (float)(board / 10 % 3),
                                 place(board / 10, 120, 0.09f), 0.0f),
                       TESS_VEC3(1.495f, 0.11f, 0.012f), tess_mat4_rotation(TESS_VEC3(1.0f, 0.0f, 0.0f), -0.15f),
                       false);
    }
}

static void scaffolding(soup *mesh) {
    for (uint32_t bay = 0; bay < 30 * 20 * 2; bay++) {
        const tess_vec3 foot = {place(bay % 30, 30, 1.0f), place(bay / 30 % 20, 20, 1.0f), bay < 600 ? 0.0f : -1.0f};
        const tess_vec3 runs[3] = {{1.0f, 0.0f, 0.0f}, {0.0f, 1.0f, 0.0f}, {1.0f, 1.0f, 0.0f}};
        for (size_t run = 0; run < 3; run++) {
            add_tube(mesh, (tube){.start = tess_vec3_add_scaled(foot, runs[run], 0.01f),
                                  .run = tess_vec3_scale(runs[run], 0.98f),
                                  .radius = 0.024f,
                                  .sides = 12,
                                  .segments = 1});
        }
    }
}

// Round bars with caps.
static void palings(soup *mesh) {
    for (uint32_t bar = 0; bar < 300; bar++) {
        const tube shape = {.start = {place(bar, 300, 0.1f), -2.0f, 0.0f},
                            .run = {0.0f, 4.0f, 0.0f},
                            .radius = 0.012f,
                            .sides = 8,
                            .segments = 1};
        add_tube(mesh, shape);
        for (uint32_t side = 0; side < shape.sides; side += 2) {
            const tess_vec3 top[4] = {tess_vec3_add(shape.start, shape.run), tube_point(&shape, 1, side),
                                      tube_point(&shape, 1, side + 1), tube_point(&shape, 1, side + 2)};
            const tess_vec3 foot[4] = {shape.start, tube_point(&shape, 0, side + 2), tube_point(&shape, 0, side + 1),
                                       tube_point(&shape, 0, side)};
            add_quad(mesh, top, false);
            add_quad(mesh, foot, false);
        }
    }
}

static void springs(soup *mesh) {
    for (uint32_t spring = 0; spring < 24; spring++) {
        for (uint32_t cell = 0; cell < 160 * 8; cell++) {
            tess_vec3 points[4];
            for (uint32_t index = 0; index < 4; index++) {
                const uint32_t ring = cell / 8 + (index >= 2);
                const float along = (float)ring / 16.0f;
                const float around = TURN / 8.0f * (float)((cell + (index == 1 || index == 2)) % 8);
                const float reach = 0.1f + 0.006f * cosf(around);
                points[index] = TESS_VEC3(place(spring % 12, 12, 0.3f) + reach * cosf(TURN * along),
                                          (spring < 12 ? -1.05f : 0.05f) + 0.1f * along + 0.006f * sinf(around),
                                          reach * sinf(TURN * along));
            }
            add_quad(mesh, points, false);
        }
    }
}

void add_globe(soup *mesh, float radius, uint32_t columns, uint32_t rows, float around, float up, bool is_red) {
    for (uint32_t cell = 0; cell < columns * rows; cell++) {
        tess_vec3 points[4];
        for (uint32_t index = 0; index < 4; index++) {
            const uint32_t column = cell % columns + (index == 1 || index == 2);
            const uint32_t row = cell / columns + (index >= 2);
            const double longitude = ((double)(around == TURN ? column % columns : column) / columns - 0.5) * around;
            const double latitude = ((double)row / rows - 0.5) * up;
            const double ring = fabs(cos(latitude)) > 1e-6 ? radius * cos(latitude) : 0.0;
            points[index] = TESS_VEC3((float)(ring * sin(longitude)), (float)(radius * sin(latitude)),
                                      (float)(ring * cos(longitude)));
        }
        add_quad(mesh, points, is_red);
    }
}

static void add_ball(soup *mesh, float radius, uint32_t columns, bool is_red) {
    add_globe(mesh, radius, columns, columns / 2, TURN, TESS_PI, is_red);
}

static void add_loose_ball(soup *mesh, float miss) {
    add_ball(mesh, 1.0f, 128, false);
    uint32_t seed = 1;
    for (size_t index = 0; index < (size_t)mesh->count * 3; index++) {
        mesh->positions[index] = tess_vec3_add_scaled(mesh->positions[index], random_point(&seed), miss);
    }
}

static void loose(soup *mesh) {
    add_loose_ball(mesh, 1e-5f);
}

static void looser(soup *mesh) {
    add_loose_ball(mesh, 1e-3f);
}

const work works_of_parts[] = {
    {"bricks", bricks, 14.0f, 0.25f, 0.1f},
    {"mixed_bricks", mixed_bricks, 14.0f, 0.25f, 0.1f},
    {"fence", fence, 50.0f, 0.25f, 0.1f},
    {"railings", railings, 32.0f, 0.25f, 0.25f},
    {"pipes", pipes, 15.0f, 0.25f, 0.3f},
    {"close_pipes", close_pipes, 14.0f, 0.25f, 0.1f},
    {"wires", wires, 24.0f, 0.25f, 0.1f},
    {"tangle", tangle, 4.0f, 0.25f, 0.1f},
    {"chain_link", chain_link, 5.0f, 0.3f, 0.25f},
    {"grate", grate, 9.0f, 0.25f, 0.1f},
    {"louvres", louvres, 10.0f, 0.25f, 0.1f},
    {"stairs", stairs, 45.0f, 0.25f, 0.1f},
    {"roof_tiles", roof_tiles, 15.0f, 0.25f, 0.1f},
    {"cladding", cladding, 20.0f, 0.25f, 0.15f},
    {"bolts", bolts, 5.0f, 0.25f, 0.2f},
    {"gravel", gravel, 9.0f, 0.25f, 0.1f},
    {"perforated", perforated, 2.5f, 0.25f, 0.1f},
    {"stacked_blocks", stacked_blocks, 20.0f, 0.25f, 0.1f},
    {"touching_boards", touching_boards, 18.0f, 0.25f, 0.1f},
    {"weatherboards", weatherboards, 18.0f, 0.25f, 0.1f},
    {"scaffolding", scaffolding, 34.0f, 0.25f, 0.1f},
    {"palings", palings, 32.0f, 0.25f, 0.1f},
    {"springs", springs, 4.0f, 0.25f, 0.1f},
    {"loose", loose, 4.0f, 0.25f, 0.1f},
    {"looser", looser, 4.0f, 0.25f, 0.1f},
};
const size_t works_of_parts_count = TESS_COUNT(works_of_parts);

static void label(soup *mesh) {
    add_ball(mesh, 1.0f, 128, false);
    add_globe(mesh, 1.0005f, 48, 30, 1.2f, 0.8f, true);
}

static void liner(soup *mesh) {
    add_ball(mesh, 1.0f, 128, false);
    add_ball(mesh, 0.998f, 100, true);
}

// The housing has levels to lose before the liner has any.
static void coarse_liner(soup *mesh) {
    add_ball(mesh, 1.0f, 160, false);
    add_ball(mesh, 0.998f, 24, true);
}

static void three_shells(soup *mesh) {
    add_ball(mesh, 1.0f, 128, false);
    add_ball(mesh, 0.998f, 100, true);
    add_ball(mesh, 0.996f, 80, false);
}

static void sticker_on_label(soup *mesh) {
    label(mesh);
    add_globe(mesh, 1.001f, 24, 16, 0.6f, 0.4f, false);
}

static void lettering(soup *mesh) {
    add_ball(mesh, 1.0f, 128, false);
    for (uint32_t stroke = 0; stroke < 360; stroke++) {
        const uint32_t first = mesh->count;
        add_globe(mesh, 1.0005f, 2, 4, 0.02f, 0.06f + 0.01f * (float)(stroke % 3), true);
        const tess_mat4 turn =
            tess_mat4_multiply(tess_mat4_rotation(TESS_UP, place(stroke % 36, 36, 0.045f)),
                               tess_mat4_rotation(TESS_VEC3(1.0f, 0.0f, 0.0f), place(stroke / 36, 10, 0.11f)));
        for (size_t index = (size_t)first * 3; index < (size_t)mesh->count * 3; index++) {
            mesh->positions[index] = tess_mat4_transform_point(turn, mesh->positions[index]);
        }
    }
}

static void add_waves(soup *mesh, float half_width, float height, uint32_t cells, bool is_red) {
    for (uint32_t cell = 0; cell < cells * cells; cell++) {
        tess_vec3 points[4];
        for (uint32_t index = 0; index < 4; index++) {
            const float x =
                place(cell % cells + (index == 1 || index == 2), cells + 1, 2.0f * half_width / (float)cells);
            const float y = place(cell / cells + (index >= 2), cells + 1, 2.0f * half_width / (float)cells);
            points[index] = TESS_VEC3(x, y, 0.06f * sinf(6.0f * x) * cosf(5.0f * y) + height);
        }
        add_quad(mesh, points, is_red);
    }
}

static void paint_on_waves(soup *mesh) {
    add_waves(mesh, 1.0f, 0.0f, 100, false);
    add_waves(mesh, 0.5f, 0.001f, 60, true);
}

static void lined_pipes(soup *mesh) {
    for (uint32_t pipe = 0; pipe < 16; pipe++) {
        add_tube(mesh, (tube){.start = {-2.0f, place(pipe / 2, 8, 0.4f), 0.0f},
                              .run = {4.0f, 0.0f, 0.0f},
                              .bend = {0.0f, 0.0f, 0.2f},
                              .half_waves = 2.0f,
                              .radius = pipe % 2 == 0 ? 0.12f : 0.117f,
                              .sides = 32,
                              .segments = 32,
                              .is_red = pipe % 2 == 1});
    }
}

const work works_of_layers[] = {
    {"label", label, 3.0f, 0.25f, 0.1f},
    {"liner", liner, 3.0f, 0.25f, 0.1f},
    {"coarse_liner", coarse_liner, 3.0f, 0.25f, 0.1f},
    {"three_shells", three_shells, 3.0f, 0.25f, 0.1f},
    {"sticker_on_label", sticker_on_label, 3.0f, 0.25f, 0.1f},
    {"lettering", lettering, 3.0f, 0.25f, 0.1f},
    {"paint_on_waves", paint_on_waves, 3.0f, 0.25f, 0.1f},
    {"lined_pipes", lined_pipes, 5.0f, 0.25f, 0.1f},
};
const size_t works_of_layers_count = TESS_COUNT(works_of_layers);

static void check_work(void **state) {
    const work *checked = *state;
    soup mesh = {0};
    checked->make(&mesh);
    const subject drawn = {.mesh_count = 1, .hierarchies = {build_checked(soup_geometry(&mesh, TESS_HAS_COLOUR))}};
    const tess_vec3 sides[] = {{-0.8f, 0.35f, 0.55f}, {0.3f, 0.2f, 1.0f}};
    uint32_t triangles = 0;
    for (uint32_t index = 0; index < 6; index++) {
        const tess_vec3 eye = tess_vec3_scale(sides[index / 3], ldexpf(checked->distance, (int)(index % 3)));
        triangles = check_picture(&drawn, eye, checked->tolerance, checked->name);
    }
    assert_true((float)triangles <= checked->most_drawn * (float)mesh.count);
    check_root_is_small(drawn.hierarchies[0]);
    if (is_closed(&mesh)) {
        check_cuts_are_closed(drawn.hierarchies[0], 2);
    }
    tess_hierarchy_destroy(drawn.hierarchies[0]);
    soup_release(&mesh);
}

int run_works(const work *works, size_t count) {
    int failures = 0;
    for (size_t index = 0; index < count; index++) {
        work own = works[index];
        const struct CMUnitTest tests[] = {{.name = own.name, .test_func = check_work, .initial_state = &own}};
        failures += cmocka_run_group_tests(tests, NULL, NULL);
    }
    return failures;
}
