// Labels, with a font of plain blocks whose every pixel is known.
#include "overlay/probes.h"
#include "render/ledger.h"

#define WIDTH 100
#define HEIGHT 70

// At a size of 10, a block is 6 wide and stands 8 high on the baseline, in a line of 10.
#define SIZE 10.0f
#define BLOCK 6
#define ASCENT 8
#define LINE 10

typedef struct block_font {
    uint32_t first, last; // The code points that it has.
    uint32_t calls;
} block_font;

static uint32_t find_block(void *user, uint32_t code_point) {
    block_font *font = user;
    font->calls++;
    return code_point >= font->first && code_point <= font->last ? code_point : 0;
}

static tess_font_metrics measure_blocks(void *user, float size) {
    (void)user;
    return (tess_font_metrics){0.8f * size, 0.2f * size, size};
}

// The missing glyph is half as high.
static tess_status draw_block(void *user, uint32_t glyph, float size, float shift, tess_glyph *drawn,
                              tess_error *error) {
    (void)user;
    (void)shift;
    (void)error;
    static uint8_t solid[TESS_MAX_LABEL_SIZE * TESS_MAX_LABEL_SIZE];
    const uint32_t width = (uint32_t)roundf(0.6f * size);
    const uint32_t height = (uint32_t)roundf((glyph != 0 ? 0.8f : 0.4f) * size);
    memset(solid, 255, (size_t)width * height);
    *drawn = (tess_glyph){width, height, 0, (int32_t)height, (float)width, solid};
    return TESS_OK;
}

static float kern_blocks(void *user, uint32_t left, uint32_t right, float size) {
    (void)user;
    return left == 'A' && right == 'V' ? -0.2f * size : 0.0f;
}

static block_font ascii = {' ', '~', 0};

static tess_glyph_source source_of(block_font *font) {
    return (tess_glyph_source){find_block, measure_blocks, draw_block, kern_blocks, font};
}

static stage open_page(tess_renderer *renderer) {
    stage set = open_stage(renderer, WIDTH, HEIGHT, NULL);
    const tess_glyph_source source = source_of(&ascii);
    assert_ok(tess_scene_add_font(set.scene, &source, 1, NULL, &test_error));
    return set;
}

static tess_label text_at(const char *text, float x, float y, uint32_t colour) {
    return (tess_label){.text = text,
                        .size = SIZE,
                        .colour = colour,
                        .fixed = true,
                        .offset = {x, y},
                        .align_x = TESS_ALIGN_LEFT,
                        .align_y = TESS_ALIGN_TOP};
}

static picture draw_labels(stage *set, const tess_label *labels, uint32_t count) {
    assert_ok(tess_scene_set_labels(set->scene, labels, count, &test_error));
    return draw_once(set);
}

static tess_label_metrics measure(stage *set, tess_label label) {
    tess_label_metrics metrics;
    assert_ok(tess_scene_measure_label(set->scene, &label, &metrics, &test_error));
    return metrics;
}

static void each_alignment_puts_its_part_on_the_anchor(void **state) {
    stage set = open_page(*state);
    static const uint32_t lefts[] = {
        [TESS_ALIGN_LEFT] = 0, [TESS_ALIGN_CENTRE] = BLOCK, [TESS_ALIGN_RIGHT] = 2 * BLOCK};
    static const uint32_t tops[] = {[TESS_ALIGN_TOP] = 0,
                                    [TESS_ALIGN_MIDDLE] = LINE / 2,
                                    [TESS_ALIGN_BASELINE] = ASCENT,
                                    [TESS_ALIGN_BOTTOM] = LINE};
    for (uint32_t x = 0; x < TESS_COUNT(lefts); x++) {
        for (uint32_t y = 0; y < TESS_COUNT(tops); y++) {
            const tess_label label = {
                .text = "ab", .size = SIZE, .colour = RED, .align_x = (tess_align_x)x, .align_y = (tess_align_y)y};
            picture image = draw_labels(&set, &label, 1);
            assert_patch(&image, RED, WIDTH / 2 - lefts[x], HEIGHT / 2 - tops[y], 2 * BLOCK, ASCENT);
            assert_int_equal(find_patch(&image, 0).count, WIDTH * HEIGHT - 2 * BLOCK * ASCENT);
            release_picture(&image);
        }
    }
    close_stage(&set);
}

static void lines_kerning_fallbacks_and_missing_glyphs_are_measured(void **state) {
    stage set = open_page(*state);
    assert_int_equal(measure(&set, text_at("AV", 0, 0, RED)).width, 2 * BLOCK - 2);
    tess_label label = text_at("abc\nd", 40, 10, RED);
    label.align_x = TESS_ALIGN_RIGHT;
    assert_int_equal(measure(&set, label).height, 2 * LINE);
    picture image = draw_labels(&set, &label, 1);
    assert_int_equal(find_patch(&image, RED).count, 4 * BLOCK * ASCENT);
    assert_int_equal(packed_at(&image, 40 - BLOCK, 10 + LINE), RED);
    assert_int_equal(packed_at(&image, 39 - BLOCK, 10 + LINE), 0);
    release_picture(&image);

    label = text_at("é€😀", 0, 0, RED);
    assert_int_equal(measure(&set, label).missing_glyphs, 3);
    block_font others = {0xE9, 0x20AC, 0};
    const tess_glyph_source sources[] = {source_of(&ascii), source_of(&others)};
    assert_ok(tess_scene_add_font(set.scene, sources, 2, &label.font, &test_error));
    assert_int_equal(measure(&set, label).missing_glyphs, 1);
    assert_int_equal(measure(&set, label).first_missing, 0x1F600);
    image = draw_labels(&set, &label, 1);
    assert_int_equal(find_patch(&image, RED).count, 2 * BLOCK * ASCENT + BLOCK * ASCENT / 2);
    release_picture(&image);
    close_stage(&set);
}

static void the_counts_are_those_of_the_pixels(void **state) {
    stage set = open_page(*state);
    enum {
        COUNT = 200
    };
    tess_label labels[COUNT];
    for (uint32_t index = 0; index < COUNT; index++) {
        labels[index] = text_at("ab", (float)(index * 37 % 131) * 0.93f - 15, (float)(index * 53 % 97) * 0.91f - 12,
                                BLACK | (index + 1));
        labels[index].priority = (int32_t)(index % 5) - 2;
        labels[index].groups = index % 7 == 0 ? 2 : 0;
    }
    set.frame.hidden_groups = 2;
    picture image = draw_labels(&set, labels, COUNT);
    tess_label_place places[COUNT];
    assert_ok(tess_view_label_places(set.view, set.scene, places, COUNT, &test_error));
    uint32_t states[TESS_LABEL_HIDDEN + 1] = {0};
    for (uint32_t index = 0; index < COUNT; index++) {
        const tess_label_place place = places[index];
        states[place.state]++;
        const float columns = fminf((float)place.x + 2 * BLOCK, WIDTH) - fmaxf((float)place.x, 0);
        const float rows = fmaxf(fminf((float)place.y + ASCENT, HEIGHT) - fmaxf((float)place.y, 0), 0);
        assert_int_equal(find_patch(&image, labels[index].colour).count,
                         place.state == TESS_LABEL_DRAWN ? (uint32_t)(columns * rows) : 0);
    }
    assert_true(states[TESS_LABEL_DRAWN] > 10 && states[TESS_LABEL_OVERLAPPED] > 10 && states[TESS_LABEL_OUTSIDE] > 10);
    assert_int_equal(image.stats.labels.drawn, states[TESS_LABEL_DRAWN]);
    assert_int_equal(image.stats.labels.overlapped, states[TESS_LABEL_OVERLAPPED]);
    assert_int_equal(image.stats.labels.outside, states[TESS_LABEL_OUTSIDE]);
    assert_int_equal(states[TESS_LABEL_HIDDEN], (COUNT + 6) / 7);
    release_picture(&image);
    close_stage(&set);
}

static void priority_decides_and_some_may_overlap(void **state) {
    stage set = open_page(*state);
    tess_label labels[] = {
        text_at("ab", 10, 10, RED), text_at("ab", 16, 10, GREEN), {.text = "a", .anchor = {0, 0, 99}}};
    picture image = draw_labels(&set, labels, 3);
    assert_patch(&image, RED, 10, 10, 2 * BLOCK, ASCENT);
    assert_int_equal(find_patch(&image, GREEN).count, 0);
    assert_int_equal(image.stats.labels.outside, 1);
    release_picture(&image);

    labels[1].priority = INT32_MAX;
    labels[0].priority = INT32_MIN;
    image = draw_labels(&set, labels, 3);
    assert_int_equal(find_patch(&image, RED).count, 0);
    release_picture(&image);

    labels[0].may_overlap = true;
    image = draw_labels(&set, labels, 3);
    assert_patch(&image, GREEN, 16, 10, 2 * BLOCK, ASCENT);
    assert_patch(&image, RED, 10, 10, BLOCK, ASCENT);
    release_picture(&image);

    image = draw_labels(&set, &labels[2], 1);
    assert_false(has_pass(&image, "labels"));
    release_picture(&image);
    close_stage(&set);
}

static void a_blank_label_keeps_an_area_clear(void **state) {
    stage set = open_page(*state);
    // This font has a block even for a space, so that is given a clear colour.
    tess_label labels[] = {text_at("a", 20, 20, RED), text_at("a", 70, 20, GREEN), text_at(" ", 0, 0, 1)};
    labels[2].padding = (tess_vec2){25, 25};
    labels[2].priority = 1;
    picture image = draw_labels(&set, labels, 3);
    assert_patch(&image, GREEN, 70, 20, BLOCK, ASCENT);
    assert_int_equal(find_patch(&image, 0).count, WIDTH * HEIGHT - BLOCK * ASCENT);
    release_picture(&image);
    close_stage(&set);
}

static void labels_that_drift_together_change_once(void **state) {
    stage set = open_page(*state);
    assert_ok(tess_view_render(set.view, set.scene, &set.frame, &test_error));
    uint32_t changes = 0;
    tess_label_state before = TESS_LABEL_DRAWN;
    for (uint32_t step = 0; step < 200; step++) {
        const float x = 0.37f * (float)step;
        const tess_label labels[] = {text_at("ab", x, 10, RED), text_at("ab", x + 13 - 0.01f * (float)step, 10, GREEN)};
        tess_label_place places[2];
        assert_ok(tess_scene_set_labels(set.scene, labels, 2, &test_error));
        assert_ok(tess_view_label_places(set.view, set.scene, places, 2, &test_error));
        changes += places[1].state != before;
        before = places[1].state;
    }
    assert_int_equal(changes, 1);
    close_stage(&set);
}

static void outlines_plates_and_icons_blend_as_light(void **state) {
    stage set = open_page(*state);
    static const uint8_t texels[2][2][4] = {{{0, 0, 255, 255}, {0, 0, 255, 255}}, {{0, 0, 255, 255}, {0, 0, 255, 255}}};
    tess_label labels[] = {text_at("a", 4, 4, RED), text_at("a", 40, 4, WHITE), text_at(NULL, 4, 40, 0)};
    labels[0].outline = 2;
    labels[0].plate_colour = GREEN;
    labels[0].padding = (tess_vec2){5, 3};
    labels[0].plate_radius = 4;
    labels[1].fade = 0.5f;
    labels[2].icon_size = 9;
    assert_ok(tess_scene_add_icon(set.scene, &(tess_image){.width = 2, .height = 2, .pixels = &texels[0][0][0]},
                                  &labels[2].icon, &test_error));
    picture image = draw_labels(&set, labels, 3);
    assert_patch(&image, RED, 11, 9, BLOCK, ASCENT);
    assert_int_equal(find_patch(&image, BLACK).left, 9);
    assert_int_equal(find_patch(&image, GREEN).right, 4 + BLOCK + 2 * (2 + 5));
    assert_int_equal(packed_at(&image, 4, 4), 0);
    assert_patch(&image, BLUE, 4, 40, 9, 9);
    // Over nothing, half of white is still white.
    assert_int_equal(packed_at(&image, 41, 5) & ~BLACK, WHITE & ~BLACK);
    assert_int_in_range(packed_at(&image, 41, 5) >> 24, 127, 128);
    release_picture(&image);

    set.frame.background = TESS_BACKGROUND_COLOUR;
    image = draw_once(&set);
    assert_float_equal(image.colour[5 * WIDTH + 41][0], 255 * tess_linear_to_srgb(0.5f), 1.0f);
    release_picture(&image);
    close_stage(&set);
}

static void an_anchor_marks_its_thing_in_any_view(void **state) {
    stage set = open_page(*state);
    const tess_vec3 spot = {1.3f, 0.2f, -0.8f};
    const tess_instance ball = add_instance(&set, add_sphere(&set, 8), placed(spot, (tess_vec3){0.15f, 0.15f, 0.15f}));
    const tess_label label = {.text = "a", .size = SIZE, .colour = RED, .anchor = spot};
    const tess_camera cameras[] = {{.eye = {3, 2, 4}}, {.eye = {0, 9, 0}, .ortho_height = 5}};
    for (size_t index = 0; index < TESS_COUNT(cameras); index++) {
        tess_view_destroy(set.view);
        const tess_view_desc desc = {.width = WIDTH, .height = HEIGHT, .resolution_scale = index == 0 ? 0.75f : 1.0f};
        assert_ok(tess_view_create(set.renderer, &desc, &set.view, &test_error));
        set.frame.camera = cameras[index];
        picture image = draw_labels(&set, &label, 1);
        const patch found = find_patch(&image, RED);
        assert_int_equal(found.count, BLOCK * ASCENT);
        assert_int_equal(image.ids[(found.top + LINE / 2) * WIDTH + found.left + BLOCK / 2], ball.slot + 1);
        release_picture(&image);
    }
    close_stage(&set);
}

static void bad_labels_are_refused_and_the_old_ones_stay(void **state) {
    stage set = open_page(*state);
    tess_label label = text_at("ab", 10, 10, RED);
    picture before = draw_labels(&set, &label, 1);
    const char *const broken[] = {"a\x80", "a\xC3", "a\xC0\xAF", "a\xED\xA0\x80", "a\xF4\x90\x80\x80", "a\xE2\x82z"};
    for (size_t index = 0; index < TESS_COUNT(broken); index++) {
        const tess_label pair[] = {text_at("x", 0, 0, RED), text_at(broken[index], 0, 0, RED)};
        assert_fails(tess_scene_set_labels(set.scene, pair, 2, &test_error), TESS_ERROR_MALFORMED,
                     "label 1: its text is not UTF-8 at byte 1");
    }
    assert_fails(tess_scene_set_labels(set.scene, &(tess_label){.anchor = {NAN, 0, 0}}, 1, &test_error),
                 TESS_ERROR_INVALID_ARGUMENT, "anchor");
    assert_fails(tess_scene_set_labels(set.scene, &(tess_label){.size = TESS_MAX_LABEL_SIZE + 1}, 1, &test_error),
                 TESS_ERROR_INVALID_ARGUMENT, "size");
    assert_fails(tess_scene_set_labels(set.scene, &(tess_label){.icon = {3, 1}}, 1, &test_error),
                 TESS_ERROR_STALE_HANDLE, "icon");
    assert_fails(tess_scene_set_labels(set.scene, &label, TESS_MAX_LABELS + 1, &test_error), TESS_ERROR_CAPACITY, "");
    assert_ok(tess_scene_remove_font(set.scene, (tess_font){0, 1}, &test_error));
    assert_fails(tess_scene_set_labels(set.scene, &label, 1, &test_error), TESS_ERROR_INVALID_ARGUMENT, "no font");
    picture after = draw_once(&set);
    assert_patch(&after, RED, 10, 10, 2 * BLOCK, ASCENT);
    assert_int_equal(count_differences(&before, &after), 0);
    release_picture(&before);
    release_picture(&after);
    close_stage(&set);
}

static void steady_labels_cost_no_layout_and_no_memory(void **state) {
    (void)state;
    meter counts = {0};
    tess_renderer *renderer = open_counted_renderer(&counts);
    stage set = open_page(renderer);
    tess_label label = text_at("ab", 0, 10, RED);
    size_t allocations = 0;
    for (uint32_t frame = 0; frame < 12; frame++) {
        if (frame == 3) {
            allocations = counts.allocations;
            ascii.calls = 0;
        }
        label.offset.x = (float)(tess_min_u32(frame, 8) * 7);
        assert_ok(tess_scene_set_labels(set.scene, &label, 1, &test_error));
        assert_ok(tess_view_render(set.view, set.scene, &set.frame, &test_error));
        assert_ok(tess_renderer_wait(renderer, &test_error));
    }
    assert_int_equal(counts.allocations, allocations);
    assert_int_equal(ascii.calls, 0);
    assert_true(tess_view_settled(set.view));

    // Together these sizes have more pixels than the glyphs may, so unused ones must be dropped.
    tess_label pair[] = {text_at("ab", 999, 0, GREEN), label};
    for (uint32_t size = TESS_MAX_LABEL_SIZE - 60; size <= TESS_MAX_LABEL_SIZE; size++) {
        pair[0].size = (float)size;
        assert_ok(tess_scene_set_labels(set.scene, pair, 2, &test_error));
    }
    picture image = draw_once(&set);
    assert_patch(&image, RED, 56, 10, 2 * BLOCK, ASCENT);
    release_picture(&image);
    close_stage(&set);
    close_counted_renderer(renderer, &counts);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_alignment_puts_its_part_on_the_anchor),
        cmocka_unit_test(lines_kerning_fallbacks_and_missing_glyphs_are_measured),
        cmocka_unit_test(the_counts_are_those_of_the_pixels),
        cmocka_unit_test(priority_decides_and_some_may_overlap),
        cmocka_unit_test(a_blank_label_keeps_an_area_clear),
        cmocka_unit_test(labels_that_drift_together_change_once),
        cmocka_unit_test(outlines_plates_and_icons_blend_as_light),
        cmocka_unit_test(an_anchor_marks_its_thing_in_any_view),
        cmocka_unit_test(bad_labels_are_refused_and_the_old_ones_stay),
        cmocka_unit_test(steady_labels_cost_no_layout_and_no_memory),
    };
    return cmocka_run_group_tests(tests, open_baseline_renderer, close_renderer);
}
