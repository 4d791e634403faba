// How a model reaches the files that it names.
#include "harness.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const uint8_t pixel[] = {1, 2, 3, 255};

// Puts the model into the folder "model", beside a folder "textures".
static const char *write_model(const char *uri) {
    mkdir("model", 0700);
    mkdir("textures", 0700);
    assert_int_equal(chdir("model"), 0);
    write_triangle_gltf(true, text_of("'nodes': [{'mesh': 0}], 'images': [{'uri': '%s'}], 'textures': [{'source': 0}],"
                                      "'materials': [{'normalTexture': {'index': 0}}]",
                                      uri));
    assert_int_equal(chdir(".."), 0);
    return "model/model.gltf";
}

static void assert_found(const char *uri) {
    assert_int_equal(load(write_model(uri))->image_count, 1);
}

static void assert_not_found(const char *uri, const char *words) {
    assert_int_equal(load_warning_of(write_model(uri), words)->image_count, 0);
}

TEST(names_are_found_however_they_were_written) {
    write_model("");
    write_png("textures/Old Oak.png", 1, 1, pixel);
    write_png("model/100%25.png", 1, 1, pixel);
    write_png("model/\xE2\x9D\xA4.png", 1, 1, pixel);
    const char *uris[] = {"../textures/Old%20Oak.png",
                          "../textures/Old Oak.png",
                          "..\\\\TEXTURES\\\\old oak.PNG",
                          "100%2525.png",
                          "100%25.png",
                          "%e2%9D%A4.png",
                          "\\u2764.png",
                          "C:/Users/someone/%e2%9D%A4.png"};
    for (size_t i = 0; i < TESS_COUNT(uris); i++) {
        assert_found(uris[i]);
    }
    char folder[1024];
    assert_non_null(getcwd(folder, sizeof folder));
    assert_found(text_of("file://%s/textures/Old%%20Oak.png", folder));
}

TEST(only_regular_files_are_read) {
    write_model("");
    assert_int_equal(mkfifo("model/pipe", 0600), 0);
    assert_int_equal(mkdir("model/maps", 0700), 0);
    assert_not_found("pipe", "not a regular file");
    assert_not_found("../textures/../model/maps", "it is a folder");
    assert_not_found("scheme://folder/a.png", "is not fetched");
    assert_not_found("a.png%00.txt", "zero byte");
    assert_not_found("data:image/png;base64,iVBO!", "not base64");
    assert_refused("model/pipe", TESS_ERROR_FILE, "not a regular file");
    assert_refused("model", TESS_ERROR_FILE, "it is a folder");
    assert_refused("absent.glb", TESS_ERROR_FILE, "No such file");
}

// These names reach the file system through our own reader of materials, and through assimp's.
TEST(other_formats_reach_regular_files_only) {
    assert_int_equal(mkfifo("pipe", 0600), 0);
    const char *triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl red\nf 1/1 2/1 3/1\n";
    load_warning_of(write_text("a.obj", text_of("mtllib pipe\n%s", triangle)), "not a regular file");
    write_text("b.mtl", "newmtl red\nmap_Kd pipe\n");
    load_warning_of(write_text("b.obj", text_of("mtllib b.mtl\n%s", triangle)), "not a regular file");

    // A LightWave scene has assimp itself open the meshes that it names.
    const char *scene = "LWSC\n3\n\nLoadObjectLayer 1 NAME\n";
    assert_int_equal(mkdir("model", 0700), 0);
    assert_int_equal(mkfifo("model/pipe.off", 0600), 0);
    write_text("outside.off", "OFF\n3 1 0\n0 0 0\n1 0 0\n0 2 0\n3 0 1 2\n");
    assert_int_equal(symlink("../outside.off", "model/link.off"), 0);
    const char *linked = write_text("model/linked.lws", replaced(scene, "NAME", "link.off"));
    import_options()->confine_to = ".";
    assert_int_equal(tess_model_triangle_count(load(linked)), 1);
    assert_refused(write_text("model/piped.lws", replaced(scene, "NAME", "pipe.off")), TESS_ERROR_NOTHING_TO_DRAW, "");
    import_options()->confine_to = NULL;
    assert_refused(linked, TESS_ERROR_NOTHING_TO_DRAW, "");
}

TEST(a_confined_model_stays_in_its_folder) {
    write_model("");
    assert_int_equal(mkdir("model2", 0700), 0);
    write_png("model/inside.png", 1, 1, pixel);
    write_png("model2/outside.png", 1, 1, pixel);
    assert_int_equal(symlink("../model2/outside.png", "model/link.png"), 0);
    import_options()->confine_to = "/";
    assert_found("link.png");
    import_options()->confine_to = "model";
    assert_found("../model/inside.png");
    assert_not_found("../model2/outside.png", "confined");
    assert_not_found("../model2/absent.png", "confined");
    assert_not_found("link.png", "confined");
    assert_int_equal(symlink("../model2", "model/door"), 0);
    assert_not_found("door/outside.png", "confined");

    write_text("model2/outside.mtl", "newmtl red\nKd 1 0 0\n");
    write_text("model/model.obj", "mtllib ../model2/outside.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl red\nf 1 2 3\n");
    const tess_model *model = load_warning_of("model/model.obj", "confined");
    assert_true(material_of(model, 0, 0)->desc.base_colour.y > 0.0f);
}

TEST(by_default_a_model_reads_only_its_own_and_the_usual_folders) {
    write_model("");
    const char *folders[] = {"private", "Materials", "Materials/textures", "model/deep", "model/.keys"};
    for (size_t i = 0; i < TESS_COUNT(folders); i++) {
        assert_int_equal(mkdir(folders[i], 0700), 0);
        write_png(text_of("%s/%zu.png", folders[i], i), 1, 1, pixel);
    }
    write_png("above.png", 1, 1, pixel);
    assert_int_equal(symlink("private", "maps"), 0);
    assert_int_equal(symlink("../above.png", "model/link.png"), 0);
    assert_found("../Materials/textures/2.png");
    assert_found("deep/3.png");
    char folder[1024];
    assert_non_null(getcwd(folder, sizeof folder));
    const char *outside[] = {
        "../private/0.png", "../maps/0.png", "../textures/../above.png",      "link.png",
        ".keys/4.png",      "../absent.png", text_of("%s/above.png", folder), text_of("file://%s/above.png", folder)};
    for (size_t i = 0; i < TESS_COUNT(outside); i++) {
        assert_not_found(outside[i], "--confine DIR");
    }
    assert_not_found("absent.png", "No such file");
    import_options()->confine_to = ".";
    assert_found("../private/0.png");
}

TEST(stale_folders_in_a_name_are_passed_over) {
    write_model("");
    write_png("model/beside.png", 1, 1, pixel);
    write_png("textures/packed.png", 1, 1, pixel);
    write_png("beside.png", 2, 1, (const uint8_t[8]){0});
    assert_found("..\\\\..\\\\work\\\\maps\\\\beside.png");
    assert_found("old/beside.png");
    assert_found("packed.png");
    assert_found("D:/work/PACKED.png");
    assert_int_equal(load(write_model("../beside.png"))->images[0].width, 1);
}

TEST(a_model_lists_its_files_and_its_loss) {
    write_model("");
    write_png("textures/a.png", 1, 1, pixel);
    const tess_model *whole = load(write_model("../textures/a.png"));
    assert_null(whole->loss);
    assert_int_equal(whole->file_count, 3);
    assert_string_equal(whole->files[0].path, "model/model.gltf");
    assert_string_equal(whole->files[1].path, "model/../textures/a.png");
    assert_int_not_equal(whole->files[1].checksum, 0);
    const tess_model *lacking = load_warning_of(write_model("b.png"), "b.png");
    assert_non_null(strstr(lacking->loss, "b.png"));
    assert_string_equal(lacking->files[1].path, "model/b.png");
}

TEST(a_buffer_that_is_not_read_is_still_the_models_file) {
    const char *path = write_triangle_gltf(false, "'nodes': [{'mesh': 0}]");
    const char *text = (const char *)read_file(path, &(size_t){0});
    const char *end = strchr(strstr(text, "\"buffers\""), ']');
    const tess_model *model =
        load(write_text(path, text_of("%.*s, {\"uri\": \"other.bin\"}%s", (int)(end - text), text, end)));
    assert_string_equal(model->files[model->file_count - 1].path, "other.bin");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(names_are_found_however_they_were_written),
        IN_FOLDER(only_regular_files_are_read),
        IN_FOLDER(other_formats_reach_regular_files_only),
        IN_FOLDER(a_confined_model_stays_in_its_folder),
        IN_FOLDER(by_default_a_model_reads_only_its_own_and_the_usual_folders),
        IN_FOLDER(stale_folders_in_a_name_are_passed_over),
        IN_FOLDER(a_model_lists_its_files_and_its_loss),
        IN_FOLDER(a_buffer_that_is_not_read_is_still_the_models_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
