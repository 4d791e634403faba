#include "picture.h"

#define SAMPLES 4
#define WIDTH (PICTURE_WIDTH * SAMPLES)
#define HEIGHT (PICTURE_HEIGHT * SAMPLES)

typedef struct canvas {
    tess_vec3 eye, right, up, forward;
    float nearness[HEIGHT][WIDTH]; // One over the depth.
    tess_vec3 colours[HEIGHT][WIDTH];
} canvas;

// Turned a little, so that no bar of a railing lies along a column of samples.
static void aim(canvas *onto, tess_vec3 eye) {
    onto->eye = eye;
    onto->forward = tess_vec3_normalise(tess_vec3_scale(eye, -1.0f));
    onto->right = tess_vec3_normalise(tess_vec3_cross(onto->forward, TESS_VEC3(0.13f, 1.0f, 0.03f)));
    onto->up = tess_vec3_cross(onto->right, onto->forward);
}

static tess_vec3 project(const canvas *onto, tess_vec3 point) {
    const tess_vec3 offset = tess_vec3_subtract(point, onto->eye);
    const float nearness = 1.0f / tess_vec3_dot(offset, onto->forward);
    const float scale = PIXELS_A_UNIT * SAMPLES * nearness;
    return TESS_VEC3(0.5f * WIDTH + tess_vec3_dot(offset, onto->right) * scale,
                     0.5f * HEIGHT + tess_vec3_dot(offset, onto->up) * scale, nearness);
}

static double turn(tess_vec3 a, tess_vec3 b, double x, double y) {
    return (a.x - x) * (b.y - y) - (a.y - y) * (b.x - x);
}

static void fill(canvas *onto, const tess_vec3 points[3], const tess_vec3 colours[3], bool two_sided) {
    const double area = turn(points[0], points[1], points[2].x, points[2].y);
    const tess_vec3 low = tess_vec3_min(points[0], tess_vec3_min(points[1], points[2]));
    const tess_vec3 high = tess_vec3_max(points[0], tess_vec3_max(points[1], points[2]));
    if (area == 0.0 || (area < 0.0 && !two_sided) || low.z <= 0.0f) {
        return;
    }
    for (int y = (int)ceilf(tess_within(low.y, 0.0f, HEIGHT)); y < HEIGHT && (float)y <= high.y; y++) {
        for (int x = (int)ceilf(tess_within(low.x, 0.0f, WIDTH)); x < WIDTH && (float)x <= high.x; x++) {
            tess_vec3 colour = {0};
            double nearness = 0.0;
            for (size_t index = 0; index < 3 && nearness >= 0.0; index++) {
                const double share = turn(points[(index + 1) % 3], points[(index + 2) % 3], x, y) / area;
                nearness = share >= 0.0 ? nearness + share * points[index].z : -1.0;
                colour = tess_vec3_add_scaled(colour, colours[index], (float)share);
            }
            if ((float)nearness > onto->nearness[y][x]) {
                onto->nearness[y][x] = (float)nearness;
                onto->colours[y][x] = colour;
            }
        }
    }
}

static uint32_t draw_instance(canvas *onto, const subject *drawn, const tess_model_instance *instance, float error) {
    // Instances are only moved and turned.
    const tess_vec3 offset = tess_vec3_subtract(onto->eye, tess_mat4_column(&instance->transform, 3));
    const tess_vec3 eye = {tess_vec3_dot(offset, tess_mat4_column(&instance->transform, 0)),
                           tess_vec3_dot(offset, tess_mat4_column(&instance->transform, 1)),
                           tess_vec3_dot(offset, tess_mat4_column(&instance->transform, 2))};
    soup cut = cut_seen_from(drawn->hierarchies[instance->mesh], eye, 0.0f, error / PIXELS_A_UNIT);
    for (size_t triangle = 0; triangle < cut.count; triangle++) {
        tess_vec3 points[3];
        tess_vec3 colours[3];
        for (size_t index = 0; index < 3; index++) {
            const tess_vec4 own = cut.colours[triangle * 3 + index];
            points[index] =
                project(onto, tess_mat4_transform_point(instance->transform, cut.positions[triangle * 3 + index]));
            colours[index] =
                cut.slots[triangle] == 1 || instance->material == 1 || cut.uvs[0][triangle * 3].x > RED_FROM_U
                    ? TESS_VEC3(1.0f, 0.0f, 0.0f)
                : own.w > 0.0f ? tess_vec4_xyz(own)
                               : TESS_VEC3(0.58f, 0.58f, 0.58f);
        }
        fill(onto, points, colours, drawn->two_sided);
    }
    const uint32_t count = cut.count;
    soup_release(&cut);
    return count;
}

static void resolve(const canvas *from, picture *made) {
    for (size_t y = 0; y < HEIGHT; y++) {
        for (size_t x = 0; x < WIDTH; x++) {
            const float nearness = from->nearness[y][x];
            tess_vec4 *pixel = &made->pixels[y / SAMPLES][x / SAMPLES];
            *pixel = tess_vec4_add_scaled(*pixel, tess_vec4_make(from->colours[y][x], nearness > 0.0f ? 1.0f : 0.0f),
                                          1.0f / (SAMPLES * SAMPLES));
            if (x % SAMPLES == SAMPLES / 2 && y % SAMPLES == SAMPLES / 2 && nearness > 0.0f) {
                made->depths[y / SAMPLES][x / SAMPLES] = 1.0f / nearness;
            }
        }
    }
}

picture *draw(const subject *drawn, tess_vec3 eye, float error_in_pixels) {
    canvas *onto = test_calloc(1, sizeof *onto);
    picture *made = test_calloc(1, sizeof *made);
    aim(onto, eye);
    for (uint32_t index = 0; index < tess_max_u32(drawn->instance_count, 1); index++) {
        const tess_model_instance alone = {0, TESS_NO_INDEX, tess_mat4_identity()};
        made->triangles +=
            draw_instance(onto, drawn, drawn->instance_count > 0 ? &drawn->instances[index] : &alone, error_in_pixels);
    }
    resolve(onto, made);
    test_free(onto);
    return made;
}

float covered_area(const picture *drawn) {
    float area = 0.0f;
    for (size_t y = 0; y < PICTURE_HEIGHT; y++) {
        for (size_t x = 0; x < PICTURE_WIDTH; x++) {
            area += drawn->pixels[y][x].w;
        }
    }
    return area;
}

// By how far red exceeds green in the picture as it would be saved.
float red_area(const picture *drawn) {
    float area = 0.0f;
    for (size_t y = 0; y < PICTURE_HEIGHT; y++) {
        for (size_t x = 0; x < PICTURE_WIDTH; x++) {
            const tess_vec4 pixel = drawn->pixels[y][x];
            if (pixel.x > pixel.y) {
                area += pixel.w * (tess_linear_to_srgb(pixel.x / pixel.w) - tess_linear_to_srgb(pixel.y / pixel.w));
            }
        }
    }
    return area;
}

uint32_t check_picture(const subject *drawn, tess_vec3 eye, float tolerance, const char *name) {
    picture *coarse = draw(drawn, eye, 1.0f);
    picture *exact = draw(drawn, eye, 0.0f);
    const float area = covered_area(exact);
    const float red = red_area(exact);
    const float area_share = covered_area(coarse) / area;
    const float red_share =
        red > 0.02f * area ? red_area(coarse) / red : 1.0f - 10.0f * (red_area(coarse) - red) / area;
    const uint32_t triangles = coarse->triangles;
    test_free(coarse);
    test_free(exact);
    if (!(fabsf(area_share - 1.0f) <= tolerance && fabsf(red_share - 1.0f) <= tolerance)) {
        fail_msg("%s from %g, %g, %g keeps %.2f of its area and %.2f of its red", name, (double)eye.x, (double)eye.y,
                 (double)eye.z, (double)area_share, (double)red_share);
    }
    return triangles;
}
