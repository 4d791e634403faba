// An output's extension picks its format, and every format holds the same numbers.
#include "arrays.h"
#include "harness.h"
#include "pictures.h"

#include <math.h>

#define WIDTH 45u
#define HEIGHT 37u
#define PIXELS (WIDTH * HEIGHT)
#define SIZE "--size 45x37 "
#define AT(i) (i) % WIDTH, (i) / WIDTH

static double to_srgb(double linear) {
    linear = fmin(linear, 1.0);
    return 255.0 * (linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1.0 / 2.4) - 0.055);
}

// Channels that `expected` lacks must be zero.
static void expect_same(array image, array expected, uint32_t channels) {
    assert_true(image.width == WIDTH && image.height == HEIGHT && expected.width == WIDTH && expected.height == HEIGHT);
    assert_true(image.channels == channels && image.type == expected.type);
    uint32_t filled = 0;
    for (uint32_t i = 0; i < PIXELS * channels; i++) {
        const uint32_t channel = i / PIXELS;
        const double value = element_at(image, AT(i % PIXELS), channel);
        expect_near(value, channel < expected.channels ? element_at(expected, AT(i % PIXELS), channel) : 0.0, 0);
        filled += value != 0.0 ? 1 : 0;
    }
    assert_true(filled > 20);
}

static void all_formats_agree(void **state) {
    (void)state;
    run(0, "echo '{\"link2\": {\"id\": 16777300, \"class\": 4000000000}, \"floor\": {\"class\": 300}}' >labels.json");
    const char *command = "tessera render demo:cell --labels labels.json --frames 9 " SIZE NO_EFFECTS;
    const char *floats = "-o c%d.$e --depth d%d.$e --normals n%d.$e --flow f%d.$e --albedo a%d.$e";
    run(0, "for e in npy exr; do %s %s --ids i%%d.$e --classes k%%d.$e || exit 1; done", command, floats);
    run(0, "e=PFM; %s %s --ids i%%d.png --classes k%%d.png && %s --albedo a%%d.png", command, floats, command);
    expect_same(read_exr("c9.exr", "R G B A "), read_npy("c9.npy"), 4);
    expect_same(read_any_pfm("c9.PFM"), read_npy("c9.npy"), 3);
    expect_same(read_exr("d9.exr", "Z "), read_npy("d9.npy"), 1);
    expect_same(read_any_pfm("d9.PFM"), read_npy("d9.npy"), 1);
    expect_same(read_exr("n9.exr", "R G B "), read_npy("n9.npy"), 3);
    expect_same(read_any_pfm("n9.PFM"), read_npy("n9.npy"), 3);
    expect_same(read_exr("f9.exr", "R G "), read_npy("f9.npy"), 2);
    expect_same(read_any_pfm("f9.PFM"), read_npy("f9.npy"), 3);
    expect_same(read_exr("a9.exr", "R G B "), read_npy("a9.npy"), 3);
    expect_same(read_any_pfm("a9.PFM"), read_npy("a9.npy"), 3);
    expect_same(read_exr("i9.exr", "id "), read_npy("i9.npy"), 1);
    expect_same(read_exr("k9.exr", "class "), read_npy("k9.npy"), 1);

    const array ids = read_npy("i9.npy");
    const array classes = read_npy("k9.npy");
    const array albedo = read_npy("a9.npy");
    const picture pictures[] = {read_png("i9.png"), read_png("k9.png"), read_png("a9.png")};
    uint32_t of_the_arm = 0;
    for (uint32_t i = 0; i < PIXELS; i++) {
        expect_near(id_at(pictures[0], AT(i)), element_at(ids, AT(i), 0), 0);
        expect_near(id_at(pictures[1], AT(i)), element_at(classes, AT(i), 0), 0);
        expect_near(green_at(pictures[2], AT(i)), to_srgb(element_at(albedo, AT(i), 1)), 0.75);
        assert_true((id_at(pictures[0], AT(i)) == 16777300) == (id_at(pictures[1], AT(i)) == 4000000000u));
        of_the_arm += id_at(pictures[0], AT(i)) == 16777300 ? 1 : 0;
    }
    assert_true(of_the_arm > 10);
}

static void floats_have_the_colour_before_the_tone_curve(void **state) {
    (void)state;
    run(0, "tessera render ring.ply " SIZE NO_EFFECTS "--exposure 4 --tonemap none -o plain.png");
    run(0, "tessera render ring.ply " SIZE NO_EFFECTS "--exposure 4 --tonemap aces -o linear.exr");
    const picture plain = read_png("plain.png");
    const array linear = read_exr("linear.exr", "R G B A ");
    double brightest = 0.0;
    for (uint32_t i = 0; i < PIXELS; i++) {
        expect_near(red_at(plain, AT(i)), to_srgb(element_at(linear, AT(i), 0)), 1.5);
        expect_near(element_at(linear, AT(i), 3), 1, 0);
        brightest = fmax(brightest, element_at(linear, AT(i), 0));
    }
    assert_true(brightest > 1.5);
}

static void colour_is_smooth_where_labels_are_sharp(void **state) {
    (void)state;
    const char *command = "tessera render ring.ply " SIZE "--shadows off --background transparent";
    run(0, "%s -o smooth.exr --depth smooth.pfm && %s -o smooth.npy", command, command);
    run(0, "%s --aa none --depth sharp.pfm && cmp smooth.pfm sharp.pfm", command);
    const array premultiplied = read_exr("smooth.exr", "R G B A ");
    const array straight = read_npy("smooth.npy");
    uint32_t partly_covered = 0;
    for (uint32_t i = 0; i < PIXELS; i++) {
        const double alpha = element_at(straight, AT(i), 3);
        expect_near(element_at(premultiplied, AT(i), 3), alpha, 0);
        expect_near(element_at(premultiplied, AT(i), 1), alpha * element_at(straight, AT(i), 1), 1e-6);
        partly_covered += alpha > 0.1 && alpha < 0.9 ? 1 : 0;
    }
    assert_true(partly_covered > 30);
}

static void a_stream_takes_any_format(void **state) {
    (void)state;
    run(0, "tessera render steps.ply " SIZE NO_EFFECTS "--depth file.exr --normals file.pfm");
    run(0, "mkfifo pipe.exr; timeout 60 cat pipe.exr >piped & tessera render steps.ply " SIZE NO_EFFECTS
           "--depth pipe.exr --normals - >unnamed; wait; cmp piped file.exr && cmp unnamed file.pfm");
}

static void a_format_that_would_spoil_it_is_refused(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"-o a.jpg", "-o writes only .png, .exr, .pfm or .npy files, but 'a.jpg' ends in .jpg"},
        {"--depth a.png", "--depth writes only .pfm, .exr or .npy files"},
        {"--depth a.npz", "--depth writes only"},
        {"--normals a.png", "--normals writes only"},
        {"--flow a.flo", "--flow writes only"},
        {"--ids a.pfm", "--ids writes only .png, .exr or .npy files"},
        {"--classes a.tif", "--classes writes only"},
        {"--albedo a.json", "--albedo writes only"},
        {"--objects a.csv", "--objects writes only .json files"},
        {"--objects a.json --labels a.json", "would overwrite the labels"},
        {"-o a.png --labels b.json --pipeline forward", "--labels cannot be combined"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        expect_text(run(2, "tessera render steps.ply %s", cases[i][0]).err, cases[i][1]);
    }
    expect_text(run(1, "tessera render demo:swarm --count 1 --ids a.png --labels b.json").err, "has no names");
    run(0, "! ls a.*");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_formats_agree),
        cmocka_unit_test(floats_have_the_colour_before_the_tone_curve),
        cmocka_unit_test(colour_is_smooth_where_labels_are_sharp),
        cmocka_unit_test(a_stream_takes_any_format),
        cmocka_unit_test(a_format_that_would_spoil_it_is_refused),
    };
    return cmocka_run_group_tests(tests, harness_enter, harness_leave);
}
