// `tessera view` in a real window, with real keys and a real pointer.
#include "base/maths.h"
#include "session.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SKIPPED 77

// steps.ply's red square is at the top left of the middle, and its green one at the bottom right.
#define PLAIN "tessera view " NO_EFFECTS "--tonemap none --background 0,0,1 --size 480x360 "
#define STEPS PLAIN "steps.ply --eye 0,0,10 --target 0,0,0 --fov 60"
#define OVER_RED "mousemove --window $W 209 149 "
#define OVER_NOTHING "mousemove --window $W 60 200 "

static const tess_vec3 FIRST_EYE = {0.0f, 0.0f, 10.0f};

static float distance(tess_vec3 a, tess_vec3 b) {
    return tess_vec3_length(tess_vec3_subtract(a, b));
}

static bool is_red(picture shown, uint32_t x, uint32_t y) {
    return red_at(shown, x, y) > 2 * green_at(shown, x, y) + 40 && red_at(shown, x, y) > 2 * blue_at(shown, x, y);
}

static bool is_panel(picture shown, uint32_t x, uint32_t y) {
    return blue_at(shown, x, y) > 20 && blue_at(shown, x, y) < 100 && red_at(shown, x, y) < 60;
}

// Bars, headings and the selection are amber.
static uint32_t count_amber(picture shown) {
    uint32_t count = 0;
    for (uint32_t index = 0; index < shown.width * shown.height; index++) {
        const uint8_t *pixel = shown.pixels + (size_t)4 * index;
        count += pixel[0] > 240 && pixel[1] > 160 && pixel[1] < 200 && pixel[2] < 110;
    }
    return count;
}

static bool has_red_square(picture shown) {
    return is_red(shown, shown.width * 209 / 480, shown.height * 149 / 360);
}

static bool lacks_red_square(picture shown) {
    return !has_red_square(shown);
}

static bool has_statistics(picture shown) {
    return is_panel(shown, shown.width - 14, 60) && !is_panel(shown, shown.width - 2, 60) && count_amber(shown) > 50;
}

static bool has_fault(picture shown) {
    const uint32_t y = shown.height - 48;
    return red_at(shown, 14, y) > 60 && red_at(shown, 14, y) < 90 && green_at(shown, 14, y) < 40;
}

static bool has_only_the_scene(picture shown) {
    return has_red_square(shown) && !has_fault(shown) && count_amber(shown) == 0 &&
           colour_at(shown, shown.width - 14, 60) == 0x0000FFFFu;
}

static bool has_help(picture shown) {
    return is_panel(shown, 12, shown.height / 2) && count_amber(shown) > 0;
}

static bool has_selection(picture shown) {
    return count_amber(shown) > 200;
}

static bool lacks_fault(picture shown) {
    return !has_fault(shown);
}

static void open_steps(const char *command) {
    session_open(command);
    session_await_input("steps.ply");
    session_await_window(has_statistics, "statistics");
    xdotool("key i");
    session_await_window(has_only_the_scene, "scene alone");
}

static view_state after(const char *commands) {
    xdotool(commands);
    return session_ask();
}

// A glide takes several frames.
static view_state await_camera(bool (*test)(view_state), const char *what) {
    for (double since = 0.0;; session_be_patient(&since, what)) {
        const view_state state = session_ask();
        if (test(state)) {
            return state;
        }
    }
}

static bool is_home(view_state state) {
    return distance(state.eye, FIRST_EYE) == 0.0f && tess_vec3_length(state.target) == 0.0f;
}

static bool has_left_home(view_state state) {
    return !is_home(state);
}

static bool frames_the_steps(view_state state) {
    return distance(state.target, (tess_vec3){0.0f, 0.0f, 0.5f}) < 1e-3f && state.eye.z < 6.0f;
}

static bool orbits_the_red_square(view_state state) {
    return distance(state.target, (tess_vec3){-1.0f, 1.0f, 0.0f}) < 0.05f;
}

static void go_home(void) {
    xdotool("key Home");
    await_camera(is_home, "way home");
}

static void the_pointer_steers(void **state) {
    (void)state;
    open_steps(STEPS);
    view_state seen = after(OVER_NOTHING "mousedown 1 mousemove_relative 40 20 mouseup 1");
    assert_true(seen.eye.x < -1.0f && seen.eye.y > 1.0f && tess_vec3_length(seen.target) == 0.0f);
    expect_near(tess_vec3_length(seen.eye), 10.0, 1e-3);
    const char *const pans[] = {OVER_NOTHING "mousedown 2 mousemove_relative 36 0 mouseup 2",
                                OVER_NOTHING "keydown shift mousedown 1 mousemove_relative 36 0 mouseup 1 keyup shift"};
    for (size_t i = 0; i < 2; i++) {
        go_home();
        expect_near(after(pans[i]).target.x, -0.1 * 20.0 * tan(TESS_PI / 6.0), 1e-3);
    }
    go_home();
    seen = after(OVER_NOTHING "mousedown 3 mousemove_relative 40 0 mouseup 3");
    assert_true(distance(seen.eye, FIRST_EYE) == 0.0f && seen.target.x > 1.0f);
    go_home();
    expect_near(after("click --repeat 4 --delay 10 4").eye.z, 5.0, 1e-3);
    expect_near(after("click --repeat 8 --delay 10 5").eye.z, 20.0, 1e-3);
    xdotool("key f");
    await_camera(frames_the_steps, "framing");
    go_home();

    xdotool(OVER_RED "click 1");
    expect_near(strtod(session_await_result("Picked id 1 at "), NULL), -1.0, 0.05);
    session_await_window(has_selection, "selection");
    xdotool("key Escape");
    session_await_window(has_only_the_scene, "end of the selection");
    xdotool_between_frames("click --repeat 2 --delay 10 1");
    await_camera(orbits_the_red_square, "focus");
    expect_no_text(session_close(), "error");
}

static void keys_fly(void **state) {
    (void)state;
    const struct {
        const char *key;
        tess_vec3 way;
    } flights[] = {{"w", {0, 0, -1}},    {"s", {0, 0, 1}},     {"a", {-1, 0, 0}},      {"d", {1, 0, 0}},
                   {"q", {0, -1, 0}},    {"e", {0, 1, 0}},     {"Up", {0, 0, -1}},     {"Down", {0, 0, 1}},
                   {"Left", {-1, 0, 0}}, {"Right", {1, 0, 0}}, {"shift+w", {0, 0, -1}}};
    open_steps(STEPS);
    for (size_t i = 0; i < sizeof flights / sizeof *flights; i++) {
        char command[32];
        snprintf(command, sizeof command, "keydown %s", flights[i].key);
        xdotool(command);
        await_camera(has_left_home, "flight");
        snprintf(command, sizeof command, "keyup %s", flights[i].key);
        assert_true(distance(tess_vec3_normalise(after(command).target), flights[i].way) < 1e-3f);
        go_home();
    }
    expect_no_text(session_close(), "error");
}

static void keys_change_the_picture(void **state) {
    (void)state;
    const char *const changes[][2] = {
        {"key 2", "--show albedo"},        {"key 3", "--show normal"},       {"key 4", "--show depth"},
        {"key 5", "--show cluster"},       {"key 6", "--show triangle"},     {"key 7", "--show instance"},
        {"key 8", "--show lod"},           {"key 9", "--show material"},     {"key 0", "--show overdraw"},
        {"key v", "--show motion"},        {"key 1 V", "--show segments"},   {"key v", "--show lit"},
        {"key minus", "--lod-error 2"},    {"key equal equal", "error 0.5"}, {"key p", "--preset noon"},
        {"key p p p", "--preset overcast"}};
    open_steps(STEPS " -o last.png");
    for (size_t i = 0; i < sizeof changes / sizeof *changes; i++) {
        expect_text(after(changes[i][0]).options, changes[i][1]);
    }
    expect_no_text(after("key p").options, "--preset");
    xdotool("key 3 i");
    session_await_window(lacks_red_square, "normals");
    session_await_window(has_statistics, "statistics over normals");
    xdotool("key 1 i h");
    session_await_window(has_help, "help");
    xdotool("key F1 minus");
    session_await_window(has_only_the_scene, "end of the help");

    // The screenshot is the picture that render draws from the options that O prints.
    xdotool("key F12");
    assert_string_equal(session_await_result("Saved "), "tessera-0001.png");
    run(0, "tessera render steps.ply " NO_EFFECTS "--tonemap none --background 0,0,1 -o same.png --size %s",
        session_ask().options);
    run(0, "cmp same.png tessera-0001.png");
    xdotool("key i shift+F12");
    assert_true(has_statistics(read_png(session_await_result("Saved "))));
    expect_no_text(session_close(), "error");
    run(0, "cmp same.png last.png");
}

static void a_calibrated_camera_is_shown_and_printed(void **state) {
    (void)state;
    open_steps(PLAIN "steps.ply --eye 0,0,10 --target 0,0,0 --intrinsics 512,256,300,200 --fisheye 0.25,0,0,0");
    const char *options = session_ask().options;
    expect_text(options, "--intrinsics 51");
    expect_text(options, "--fisheye 0.25,0,0,0");
    run(0, "tessera render steps.ply " NO_EFFECTS "-o same.png --cameras same.json --size %s", options);
    expect_near(number_at(read_json("same.json"), "intrinsics.cy"), 200, 1e-3);
    expect_no_text(session_close(), "error");
}

// Whoever lets go of Ctrl first leaves Q held, and by itself Q flies down.
static void quitting_leaves_the_camera_alone(void **state) {
    (void)state;
    open_steps(STEPS " -o last.png");
    xdotool("key F12");
    run(0, "mv %s shown.png", session_await_result("Saved "));
    xdotool_between_frames("keydown ctrl keydown q keyup ctrl");
    expect_no_text(session_await_exit(), "error");
    xdotool("keyup q");
    run(0, "cmp shown.png last.png");
}

static bool has_frozen_chip(picture shown) {
    uint32_t pale_blue = 0;
    for (uint32_t x = 0; x < shown.width; x++) {
        const uint32_t y = shown.height - 19;
        pale_blue += blue_at(shown, x, y) > 220 && green_at(shown, x, y) > red_at(shown, x, y) + 50;
    }
    return pale_blue > 5;
}

static void freezing_keeps_what_was_culled_away(void **state) {
    (void)state;
    open_steps(STEPS);
    xdotool("mousemove --window $W 440 200 mousedown 3 mousemove_relative -- -400 0 mouseup 3 key c");
    go_home();
    session_await_window(has_frozen_chip, "frozen camera");
    xdotool("key F12");
    assert_int_equal(count_colour(read_png(session_await_result("Saved ")), 0x0000FFFFu), 480 * 360);
    xdotool("key c");
    session_await_window(has_only_the_scene, "released camera");
    expect_no_text(session_close(), "error");
}

static bool is_resized(picture shown) {
    return shown.width == 601 && shown.height == 451 && has_only_the_scene(shown) &&
           colour_at(shown, 600, 450) == 0x0000FFFFu;
}

// The panel is twice as far from the edge.
static bool has_large_statistics(picture shown) {
    return shown.width == 960 && has_red_square(shown) && is_panel(shown, shown.width - 28, 120) &&
           !is_panel(shown, shown.width - 14, 120);
}

static void the_picture_follows_the_window(void **state) {
    (void)state;
    open_steps(STEPS);
    xdotool("windowsize --sync $W 1 1 windowsize --sync $W 300 200 windowsize --sync $W 601 451");
    session_await_window(is_resized, "resized picture");
    expect_text(session_ask().options, "601x451");
    expect_no_text(session_close(), "error");

    session_open("SDL_VIDEO_X11_SCALING_FACTOR=2 " STEPS);
    session_await_input("steps.ply");
    session_await_window(has_large_statistics, "high DPI");
    xdotool("mousemove --window $W 418 298 click 1");
    expect_near(strtod(session_await_result("Picked id 1 at "), NULL), -1.0, 0.05);
    expect_no_text(session_close(), "error");
}

static bool has_ring(picture shown) {
    return lacks_red_square(shown) && count_amber(shown) == 0 && count_colour(shown, 0x0000FFFFu) < 480 * 360 * 7 / 8;
}

static void a_bad_drop_keeps_the_scene(void **state) {
    (void)state;
    open_steps(STEPS);
    run(0, "head -c 200 ring.ply >cut.ply");
    session_drop("cut.ply");
    session_await_message("cut.ply");
    assert_true(has_red_square(session_await_window(has_fault, "bad drop")));
    xdotool("key Escape");
    session_await_window(has_only_the_scene, "dismissal");
    session_drop("ring.ply");
    session_await_input("ring.ply");
    session_await_window(has_ring, "dropped ring");
    const view_state framed = session_ask();
    assert_false(is_home(framed));
    const view_state nearer = after("mousemove --window $W 60 200 click 4");
    session_drop("sky.hdr");
    session_await_message("reloaded");
    assert_true(distance(session_ask().eye, nearer.eye) == 0.0f && distance(framed.eye, nearer.eye) > 0.1f);
    session_close();
}

static void write_shader(const char *colour) {
    run(0,
        "printf '#include <tessera.wgsl>\\nfn surface(point: TessPoint, given: TessSurface) -> TessSurface {\\n"
        "var own = given;\\nown.base_colour = %s;\\nreturn own;\\n}\\n' >paint.wgsl",
        colour);
}

static bool has_green_in_place_of_red(picture shown) {
    return green_at(shown, 209, 149) > 2 * red_at(shown, 209, 149) + 40;
}

static void a_shader_reloads(void **state) {
    (void)state;
    write_shader("vec3f(1.0, 0.0, 0.0)");
    open_steps(STEPS " --shader paint.wgsl");
    write_shader("no_such_colour");
    session_await_message("paint.wgsl:4");
    assert_true(has_red_square(session_await_window(has_fault, "bad shader")));
    write_shader("vec3f(0.0, 1.0, 0.0)");
    assert_false(has_fault(session_await_window(has_green_in_place_of_red, "mended shader")));
    session_close();
}

static double time_of(view_state state) {
    expect_text(state.options, "--time ");
    return strtod(strstr(state.options, "--time ") + strlen("--time "), NULL);
}

static double paused_at;

static bool has_played_on(view_state state) {
    return time_of(state) > paused_at + 0.1;
}

static picture take_screenshot(void) {
    xdotool("key F12");
    return read_png(session_await_result("Saved "));
}

static void a_creature_moves_and_reloads(void **state) {
    (void)state;
    run(0, "tessera creature preset:fish --spec pet.json && tessera creature preset:hopper --spec other.json");
    session_open(PLAIN "pet.json --show normal");
    session_await_input("pet.json");
    paused_at = time_of(after("key space"));
    const picture first = take_screenshot();
    const size_t bytes = (size_t)first.width * first.height * 4;
    assert_true(time_of(session_ask()) == paused_at);
    xdotool("key space");
    await_camera(has_played_on, "play");
    after("key space");
    const picture later = take_screenshot();
    assert_memory_not_equal(first.pixels, later.pixels, bytes);

    run(0, "head -c 300 other.json >pet.json");
    session_await_message("error: ");
    session_await_window(has_fault, "bad spec");
    assert_memory_equal(take_screenshot().pixels, later.pixels, bytes);
    run(0, "mv other.json pet.json");
    session_await_message("reloaded pet.json");
    session_await_window(lacks_fault, "mended spec");
    assert_memory_not_equal(take_screenshot().pixels, later.pixels, bytes);
    session_close();
}

static void a_crowd_shows_its_marks(void **state) {
    (void)state;
    session_open(PLAIN "demo:herd --count 4 --size 240x180");
    session_await_input("demo:herd");
    xdotool("key space");
    const picture plain = take_screenshot();
    const size_t bytes = (size_t)plain.width * plain.height * 4;
    xdotool("key m m m m");
    assert_memory_not_equal(take_screenshot().pixels, plain.pixels, bytes);
    xdotool("key m");
    assert_memory_equal(take_screenshot().pixels, plain.pixels, bytes);
    session_close();
}

static bool has_progress(picture shown) {
    return count_amber(shown) > 0 && is_panel(shown, 4, 4);
}

static bool has_progress_at_another_size(picture shown) {
    return shown.width == 600 && has_progress(shown) && is_panel(shown, 598, 398);
}

// The canyon takes minutes to bake.
static void a_long_load_shows_progress_and_can_be_left(void **state) {
    (void)state;
    session_open(PLAIN "demo:canyon --threads 1");
    session_await_window(has_progress, "progress");
    xdotool("windowsize --sync $W 600 400");
    session_await_window(has_progress_at_another_size, "progress at another size");
    expect_no_text(session_close(), "error");
    expect_text(run(1, "tessera view absent.ply").err, "absent.ply");
}

#define WINDOW_TEST(test) cmocka_unit_test_teardown(test, session_abandon)

// An argument, such as "*reloads", picks some of the tests.
int main(int argument_count, char **arguments) {
    cmocka_set_test_filter(argument_count > 1 ? arguments[1] : "*");
    if (system("command -v Xvfb >/dev/null && command -v xdotool >/dev/null") != 0) {
        puts("Skipped: it needs Xvfb and xdotool");
        return SKIPPED;
    }
    const struct CMUnitTest tests[] = {
        WINDOW_TEST(the_pointer_steers),
        WINDOW_TEST(keys_fly),
        WINDOW_TEST(keys_change_the_picture),
        WINDOW_TEST(a_calibrated_camera_is_shown_and_printed),
        WINDOW_TEST(quitting_leaves_the_camera_alone),
        WINDOW_TEST(freezing_keeps_what_was_culled_away),
        WINDOW_TEST(the_picture_follows_the_window),
        WINDOW_TEST(a_bad_drop_keeps_the_scene),
        WINDOW_TEST(a_shader_reloads),
        WINDOW_TEST(a_creature_moves_and_reloads),
        WINDOW_TEST(a_crowd_shows_its_marks),
        WINDOW_TEST(a_long_load_shows_progress_and_can_be_left),
    };
    return cmocka_run_group_tests(tests, session_start_display, session_stop_display);
}
