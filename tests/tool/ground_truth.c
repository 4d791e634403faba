// Depth, normals, flow, ids, poses and cameras must tell one story: a point of one frame is found again in the last.
#include "arrays.h"
#include "harness.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define WIDTH 160u
#define HEIGHT 120u
#define OUTPUTS                                                                                         \
    "--size 160x120 --depth d%d.npy --ids i%d.npy --normals n%d.npy --flow f%d.npy --objects o%d.json " \
    "--cameras k%d.json"

typedef struct vector {
    double x, y, z;
} vector;

typedef struct matrix {
    double rows[3][4];
} matrix;

typedef struct frame {
    array depth, ids, normals, flow;
    json_t *objects;
    matrix view, to_world;
    double fx, fy, cx, cy;
} frame;

static double dot(vector a, vector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static vector between(vector from, vector to) {
    return (vector){to.x - from.x, to.y - from.y, to.z - from.z};
}

static matrix matrix_of(json_t *rows) {
    matrix result;
    for (size_t i = 0; i < 12; i++) {
        json_t *entry = json_array_get(json_array_get(rows, i / 4), i % 4);
        assert_true(json_is_number(entry));
        result.rows[i / 4][i % 4] = json_number_value(entry);
    }
    return result;
}

// `w` is 1 for a point and 0 for a direction.
static vector apply(const matrix *m, vector v, double w) {
    double out[3];
    for (size_t i = 0; i < 3; i++) {
        out[i] = m->rows[i][0] * v.x + m->rows[i][1] * v.y + m->rows[i][2] * v.z + m->rows[i][3] * w;
    }
    return (vector){out[0], out[1], out[2]};
}

// For a turn with one scale.
static vector undo(const matrix *m, vector v, double w) {
    const vector moved = {v.x - m->rows[0][3] * w, v.y - m->rows[1][3] * w, v.z - m->rows[2][3] * w};
    double out[3];
    for (size_t i = 0; i < 3; i++) {
        const vector axis = {m->rows[0][i], m->rows[1][i], m->rows[2][i]};
        out[i] = dot(axis, moved) / dot(axis, axis);
    }
    return (vector){out[0], out[1], out[2]};
}

static const char *numbered(const char *start, int number, const char *extension) {
    char *name = harness_allocate(32);
    snprintf(name, 32, "%s%d.%s", start, number, extension);
    return name;
}

static frame read_frame(int number) {
    json_t *camera = read_json(numbered("k", number, "json"));
    return (frame){.depth = read_npy(numbered("d", number, "npy")),
                   .ids = read_npy(numbered("i", number, "npy")),
                   .normals = read_npy(numbered("n", number, "npy")),
                   .flow = read_npy(numbered("f", number, "npy")),
                   .objects = value_at(read_json(numbered("o", number, "json")), "objects"),
                   .view = matrix_of(value_at(camera, "view")),
                   .to_world = matrix_of(value_at(camera, "camera_to_world")),
                   .fx = number_at(camera, "intrinsics.fx"),
                   .fy = number_at(camera, "intrinsics.fy"),
                   .cx = number_at(camera, "intrinsics.cx"),
                   .cy = number_at(camera, "intrinsics.cy")};
}

static json_t *object_of(const frame *shot, double id) {
    for (size_t i = 0; i < json_array_size(shot->objects); i++) {
        if (json_number_value(json_object_get(json_array_get(shot->objects, i), "id")) == id) {
            return json_array_get(shot->objects, i);
        }
    }
    return NULL;
}

static vector point_at(const frame *shot, uint32_t x, uint32_t y) {
    const double depth = element_at(shot->depth, x, y, 0);
    const vector seen = {depth * (x + 0.5 - shot->cx) / shot->fx, depth * (shot->cy - y - 0.5) / shot->fy, -depth};
    return apply(&shot->to_world, seen, 1);
}

static vector normal_at(const frame *shot, uint32_t x, uint32_t y) {
    return (vector){element_at(shot->normals, x, y, 0), element_at(shot->normals, x, y, 1),
                    element_at(shot->normals, x, y, 2)};
}

typedef struct tally {
    uint32_t followed; // Pixels whose flow was checked.
    uint32_t found;    // Of those, how many the earlier frame shows too,
    uint32_t agreeing; // and how many of those with the same surface and normal.
    double longest;
} tally;

static void follow_pixel(const frame *now, const frame *before, uint32_t x, uint32_t y, tally *counts) {
    const double id = element_at(now->ids, x, y, 0);
    const double flow[2] = {element_at(now->flow, x, y, 0), element_at(now->flow, x, y, 1)};
    const vector normal = normal_at(now, x, y);
    assert_true((id == 0) == (element_at(now->depth, x, y, 0) == 0));
    expect_near(dot(normal, normal), id != 0, 0.01);
    assert_true(id != 0 || (flow[0] == 0 && flow[1] == 0));
    if (object_of(before, id) == NULL) {
        return;
    }
    const matrix pose = matrix_of(value_at(object_of(now, id), "pose"));
    const matrix pose_before = matrix_of(value_at(object_of(before, id), "pose"));
    const vector earlier = apply(&pose_before, undo(&pose, point_at(now, x, y), 1), 1);
    const vector seen = apply(&before->view, earlier, 1);
    const double u = before->cx - before->fx * seen.x / seen.z;
    const double v = before->cy + before->fy * seen.y / seen.z;
    if (seen.z > -0.3) {
        return;
    }
    const double length = hypot(flow[0], flow[1]);
    expect_near(flow[0], x + 0.5 - u, 0.02 + 1e-3 * length);
    expect_near(flow[1], y + 0.5 - v, 0.02 + 1e-3 * length);
    counts->followed++;
    counts->longest = fmax(counts->longest, length);
    const double pixel = -seen.z / before->fx;
    if (u < 0 || v < 0 || u >= WIDTH || v >= HEIGHT || element_at(before->ids, (uint32_t)u, (uint32_t)v, 0) != id) {
        return;
    }
    const vector other_normal = normal_at(before, (uint32_t)u, (uint32_t)v);
    const double off_surface = dot(between(earlier, point_at(before, (uint32_t)u, (uint32_t)v)), other_normal);
    const vector turned = apply(&pose_before, undo(&pose, normal, 0), 0);
    counts->found++;
    counts->agreeing += fabs(off_surface) < 0.5 * pixel && dot(turned, other_normal) > 0.9 ? 1 : 0;
}

static tally follow_frame(int number) {
    const frame now = read_frame(number);
    const frame before = read_frame(number - 1);
    tally counts = {0};
    for (uint32_t i = 0; i < WIDTH * HEIGHT; i++) {
        follow_pixel(&now, &before, i % WIDTH, i / WIDTH, &counts);
    }
    assert_true(counts.found > 1000 && counts.agreeing > 0.9 * counts.found);
    return counts;
}

static void expect_table_to_match_ids(const frame *shot) {
    double listed = 0;
    for (size_t index = 0; index < json_array_size(shot->objects); index++) {
        json_t *object = json_array_get(shot->objects, index);
        const double id = number_at(object, "id");
        double box[4] = {WIDTH, HEIGHT, 0, 0};
        double pixels = 0;
        for (uint32_t i = 0; i < WIDTH * HEIGHT; i++) {
            const uint32_t place[2] = {i % WIDTH, i / WIDTH};
            for (size_t axis = 0; axis < 2 && element_at(shot->ids, place[0], place[1], 0) == id; axis++) {
                box[axis] = fmin(box[axis], place[axis]);
                box[2 + axis] = fmax(box[2 + axis], place[axis] + 1);
                pixels += 0.5;
            }
        }
        expect_near(number_at(object, "pixels"), pixels, 0);
        expect_near(number_at(object, "box.0"), box[0], 0);
        expect_near(number_at(object, "box.1"), box[1], 0);
        expect_near(number_at(object, "box.2"), box[2] - box[0], 0);
        expect_near(number_at(object, "box.3"), box[3] - box[1], 0);
        listed += pixels;
    }
    for (uint32_t i = 0; i < WIDTH * HEIGHT; i++) {
        listed -= element_at(shot->ids, i % WIDTH, i / WIDTH, 0) != 0 ? 1 : 0;
    }
    expect_near(listed, 0, 0);
}

static void links_that_move_are_found_again(void **state) {
    (void)state;
    run(0,
        "tessera render demo:cell --eye 0.9,0.8,0.7 --target 0.2,0.45,0 --turntable --duration 8 --fps 4 "
        "--frames 0:2 %s",
        OUTPUTS);
    follow_frame(1);
    assert_true(follow_frame(2).longest > 32);
    const frame first = read_frame(0);
    expect_table_to_match_ids(&first);
    for (uint32_t i = 0; i < WIDTH * HEIGHT * 2; i++) {
        expect_near(element_at(first.flow, i / 2 % WIDTH, i / 2 / WIDTH, i % 2), 0, 0);
    }
    json_t *gripper = object_of(&first, 15);
    assert_string_equal(text_at(gripper, "name"), "link7");
    assert_string_equal(text_at(gripper, "path"), "/base/link1/link2/link3/link4/link5/link6/link7");
    assert_string_equal(text_at(gripper, "mesh"), "gripper");
    // The floor is level, to a tenth of a millimetre.
    expect_near(element_at(first.ids, 2, HEIGHT - 2, 0), 19, 0);
    expect_near(point_at(&first, 2, HEIGHT - 2).y, 0, 1e-4);
    expect_near(normal_at(&first, 2, HEIGHT - 2).y, 1, 1e-3);
}

static void copies_that_stand_still_are_found_again(void **state) {
    (void)state;
    run(0,
        "tessera render ring.ply --grid 2 --up z --turntable --fps 3 --frames 4:7 --scale 0.5 -o c%%d.png "
        "--shadows off --eye 3,2,3 --target 0,0,0 %s",
        OUTPUTS);
    follow_frame(5);
    follow_frame(7);
    const frame last = read_frame(7);
    expect_table_to_match_ids(&last);
    assert_int_equal(json_array_size(last.objects), 4);
    // Each pose takes the file's own torus to its copy.
    for (uint32_t i = 0; i < WIDTH * HEIGHT; i += 7) {
        json_t *copy = object_of(&last, element_at(last.ids, i % WIDTH, i / WIDTH, 0));
        if (copy != NULL) {
            const matrix pose = matrix_of(value_at(copy, "pose"));
            const vector own = undo(&pose, point_at(&last, i % WIDTH, i / WIDTH), 1);
            expect_near(hypot(hypot(own.x, own.z) - 1, own.y), 0.4, 0.05);
            expect_near(number_at(copy, "copy"), number_at(copy, "id") - 1, 0);
        }
    }
}

static void forward_draws_are_found_again(void **state) {
    (void)state;
    run(0, "tessera render demo:cell --pipeline forward --eye 0.9,0.8,0.7 --target 0.2,0.45,0 --fps 8 --frames 3:4 %s",
        OUTPUTS);
    assert_true(follow_frame(4).longest > 3);
    const frame last = read_frame(4);
    assert_string_equal(text_at(object_of(&last, 15), "name"), "link7");
}

static void a_far_model_keeps_its_own_coordinates(void **state) {
    (void)state;
    run(0, "tessera render survey.ply --size 64x48 --objects far.json");
    const matrix pose = matrix_of(value_at(read_json("far.json"), "objects.0.pose"));
    const vector corner = {500000.25, 100, 4000000.125};
    const vector moved = between(corner, apply(&pose, corner, 1));
    expect_near(dot(moved, moved), 0, 1e-12);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(links_that_move_are_found_again),
        cmocka_unit_test(copies_that_stand_still_are_found_again),
        cmocka_unit_test(forward_draws_are_found_again),
        cmocka_unit_test(a_far_model_keeps_its_own_coordinates),
    };
    return cmocka_run_group_tests(tests, harness_enter, harness_leave);
}
