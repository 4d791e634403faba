#include "import/common/unread_formats.h"

#include "import/common/scalar.h"

#include <math.h>

#define EXPORT_SCENE "export it as glTF"
#define EXPORT_MESH "export it as glTF, OBJ or PLY"
#define TESSELLATE "export it from a CAD program as glTF, 3MF or STL"
#define RECONSTRUCT "reconstruct a surface from its points, and export that as PLY"
#define UNPACK "unpack it, and give the model that is inside"

// How far into a file its header may reach.
#define HEADER_BYTES 16384u

typedef struct unread_format {
    const char *name;
    const char *remedy;
    const char *signatures[3]; // At the file's start.
    const char *extensions[8];
} unread_format;

static const unread_format formats[] = {
    {"STEP", TESSELLATE, {NULL}, {".step", ".stp", ".stpz", ".p21"}},
    {"IGES", TESSELLATE, {NULL}, {".iges", ".igs"}},
    {"USD", EXPORT_SCENE, {"#usda", "PXR-USDC", "#sdf "}, {".usd", ".usda", ".usdc", ".usdz"}},
    {"Alembic", EXPORT_SCENE, {"Ogawa\xFF"}, {".abc"}},
    {"SketchUp's format", "export it as glTF or COLLADA", {"\xFF\xFE\xFF\x0ES"}, {".skp"}},
    {"Maya's format", "export it as FBX or glTF", {"//Maya ASCII", "FOR4", "FOR8"}, {".ma", ".mb"}},
    {"3ds Max's format", "export it as FBX or glTF", {NULL}, {".max"}},
    {"Cinema 4D's format", "export it as FBX or glTF", {"XC4DC4D6", "QC4DC4D6"}, {".c4d"}},
    {"Houdini's format", EXPORT_SCENE, {"PGEOMETRY"}, {".hip", ".hipnc", ".hiplc", ".bgeo", ".bgeo.sc"}},
    {"ZBrush's format", EXPORT_MESH, {"ZBrush File"}, {".ztl", ".zpr"}},
    {"Rhino's 3DM", EXPORT_MESH, {"3D Geometry File Format"}, {".3dm"}},
    {"DWG", "export it as FBX, STL or DXF", {NULL}, {".dwg"}},
    {"Revit's or Navisworks's format", "export it as FBX or IFC2X3", {NULL}, {".rvt", ".rfa", ".nwd", ".nwc"}},
    {"IFC in XML", "convert it to glTF, as IfcConvert does", {NULL}, {".ifcxml"}},
    {"Parasolid", TESSELLATE, {"**ABCDEFGHIJKLMNOPQRSTUVWXYZ"}, {".x_t", ".x_b"}},
    {"ACIS", TESSELLATE, {"ACIS BinaryFile"}, {".sat", ".sab"}},
    {"JT", TESSELLATE, {NULL}, {".jt"}},
    {"Open CASCADE's BREP", TESSELLATE, {"DBRep_DrawableShape", "CASCADE Topology"}, {".brep", ".brp"}},
    {"SolidWorks's or Inventor's format", TESSELLATE, {NULL}, {".sldprt", ".sldasm", ".ipt", ".iam"}},
    {"a CAD program's own format",
     TESSELLATE,
     {"V5_CFV2"},
     {".catpart", ".catproduct", ".3dxml", ".prt", ".f3d", ".f3z", ".fcstd", ".dgn"}},
    {"OpenSCAD's source", "export it as 3MF or STL", {NULL}, {".scad"}},
    {"G-code", "give the 3MF or STL file that it was sliced from", {NULL}, {".gcode", ".bgcode"}},
    {"LAS or LAZ", RECONSTRUCT, {"LASF"}, {".las", ".laz"}},
    {"E57", RECONSTRUCT, {"ASTM-E57"}, {".e57"}},
    {"a point cloud", RECONSTRUCT, {"# .PCD"}, {".pcd", ".xyz", ".pts", ".ptx", ".rcp", ".rcs"}},
    {"a cloud of Gaussian splats", RECONSTRUCT, {"NGSP"}, {".splat", ".ksplat", ".spz", ".sog"}},
    {"VTK", "extract its surface, and export that as PLY", {"# vtk DataFile"}, {".vtk", ".vtp", ".vtu", ".vti"}},
    {"a finite-element mesh", "export its surface as STL or PLY", {"$MeshFormat", "MeshVersionFormatted"}, {".msh"}},
    {"a volume", "export its surface as OBJ or PLY", {"VOX ", " BDV", "NRRD0"}, {".vox", ".vdb", ".nii", ".dcm"}},
    {"Draco outside glTF", "decode it to PLY, or put it in a glTF file", {"DRACO"}, {".drc"}},
    {"a robot's description", "give one of the meshes that it names", {NULL}, {".urdf", ".xacro", ".mjcf", ".sdf"}},
    {"CityGML", "convert it to glTF or OBJ", {NULL}, {".gml", ".citygml"}},
    {"a tile of 3D Tiles", "convert it to glTF", {"b3dm", "i3dm", "pnts"}, {".b3dm", ".i3dm", ".pnts", ".cmpt"}},
    {"U3D or PRC", EXPORT_MESH, {NULL}, {".u3d", ".prc"}},
    {"Model 3D", EXPORT_MESH, {"3DMO", "3dmodel "}, {".m3d", ".a3d"}},
    {"VRML or Open Inventor", EXPORT_MESH, {"#VRML", "#X3D", "#Inventor"}, {".wrl", ".wrz", ".vrml", ".x3dv", ".iv"}},
    {"a game engine's package", "export the model as glTF or FBX", {"UnityFS"}, {".uasset", ".unitypackage"}},
    {"a library of materials by itself", "give the OBJ file that uses it", {NULL}, {".mtl"}},
    {"a RAR, 7z or bzip2 archive", UNPACK, {"Rar!\x1A", "7z\xBC\xAF", "BZh91AY"}, {".rar", ".7z", ".bz2", ".tar"}},
    {"Zstandard, as Blender 3 and later compress with,",
     "unpack it, or export it as glTF",
     {"\x28\xB5\x2F\xFD"},
     {NULL}},
};

static tess_status refuse(tess_importer *importer, const char *name, const char *remedy) {
    return TESS_UNSUPPORTED(importer, "%s is not supported; %s", name, remedy);
}

static tess_text header_of(tess_bytes bytes) {
    bytes.size = bytes.size < HEADER_BYTES ? bytes.size : HEADER_BYTES;
    tess_text header = tess_text_of_bytes(bytes);
    tess_text_skip_space(&header);
    return header;
}

// Of ISO 10303-21, assimp reads the schema IFC2X3.
static tess_status refuse_exchange_file(tess_importer *importer, tess_text header) {
    tess_text schema = tess_text_after(tess_text_after(header, "FILE_SCHEMA"), "'");
    if (tess_text_starts_with(schema, "IFC2X")) {
        return TESS_OK;
    }
    return tess_text_starts_with(schema, "IFC")
               ? refuse(importer, "IFC4", "export it as IFC2X3, or convert it to glTF, as IfcConvert does")
               : refuse(importer, "STEP", TESSELLATE);
}

// Zero if it is not FBX, or does not say.
static double fbx_version(tess_bytes bytes, tess_text header) {
    const size_t version_offset = 23;
    if (tess_bytes_match(bytes, 0, "Kaydara FBX Binary") && bytes.size >= version_offset + 4) {
        const bool is_big_endian = bytes.data[version_offset - 1] != 0;
        return tess_load_u32(bytes.data + version_offset, is_big_endian);
    }
    tess_text after = tess_text_after(header, "FBXVersion:");
    double version = 0.0;
    if (!tess_text_take_number(&after, &version) && tess_text_starts_with(header, "; FBX ")) {
        after = tess_text_after(header, "; FBX ");
        after.end = tess_text_length(after) > strlen("6.1") ? after.at + strlen("6.1") : after.end;
        version = tess_text_take_number(&after, &version) ? round(1000.0 * version) : 0.0;
    }
    return version;
}

// Blender 3 changed how meshes are stored. Its header is "BLENDER-v300", and from 5 on "BLENDER17-01v0500".
static bool is_new_blender_file(tess_bytes bytes) {
    return tess_bytes_match(bytes, 0, "BLENDER") && bytes.size > 12 && (bytes.data[9] != '1' && bytes.data[9] != '2');
}

static bool is_iges(tess_bytes bytes) {
    const size_t section_column = 72;
    return tess_bytes_match(bytes, section_column, "S      1") || tess_bytes_match(bytes, section_column, "S0000001");
}

// The first file of a zip archive has its name after 30 bytes. In USDZ that is the scene.
static bool is_usdz(tess_bytes bytes) {
    const size_t start = 30;
    if (!tess_bytes_match(bytes, 0, "PK\3\4") || bytes.size < start ||
        bytes.size - start < tess_load_u16(bytes.data + 26, false)) {
        return false;
    }
    const char *at = (const char *)bytes.data + start;
    const tess_text name = {at, at + tess_load_u16(bytes.data + 26, false)};
    return tess_text_ends_with(name, ".usd") || tess_text_ends_with(name, ".usda") ||
           tess_text_ends_with(name, ".usdc");
}

static tess_status refuse_as(tess_importer *importer, const char *extension) {
    return tess_refuse_by_name(importer, tess_text_of_string(extension));
}

static tess_status refuse_xml(tess_importer *importer, tess_text header) {
    static const char *const roots[][2] = {{"<robot", ".urdf"},  {"<mujoco", ".mjcf"},  {"<sdf ", ".sdf"},
                                           {"<VTKFile", ".vtk"}, {"CityModel", ".gml"}, {"<ifcXML", ".ifcxml"}};
    header.end = tess_text_length(header) > 512 ? header.at + 512 : header.end;
    for (size_t i = 0; i < TESS_COUNT(roots) && !tess_text_holds(header, "<COLLADA"); i++) {
        TESS_TRY(tess_text_holds(header, roots[i][0]) ? refuse_as(importer, roots[i][1]) : TESS_OK);
    }
    return TESS_OK;
}

tess_status tess_refuse_by_content(tess_importer *importer, tess_bytes bytes) {
    for (const unread_format *format = formats; format < formats + TESS_COUNT(formats); format++) {
        for (size_t i = 0; i < TESS_COUNT(format->signatures) && format->signatures[i] != NULL; i++) {
            if (tess_bytes_match(bytes, 0, format->signatures[i])) {
                return refuse(importer, format->name, format->remedy);
            }
        }
    }
    const tess_text header = header_of(bytes);
    const double version = fbx_version(bytes, header);
    if (version >= 1000.0 && version < 7100.0) {
        return TESS_UNSUPPORTED(importer, "FBX %.1f is not supported; export it as glTF, or as FBX 2011 (7.1) or later",
                                version / 1000.0);
    }
    if (is_new_blender_file(bytes)) {
        return refuse(importer, "a .blend file of Blender 3 or later", EXPORT_SCENE);
    }
    if (tess_bytes_match(bytes, 0, "\x89PNG") || tess_bytes_match(bytes, 0, "\xFF\xD8\xFF")) {
        return refuse(importer, "an image in place of a model", "give the model that uses it");
    }
    TESS_TRY(tess_text_starts_with(header, "ISO-10303-21") ? refuse_exchange_file(importer, header) : TESS_OK);
    TESS_TRY(tess_text_starts_with(header, "<") ? refuse_xml(importer, header) : TESS_OK);
    TESS_TRY(is_iges(bytes) ? refuse_as(importer, ".igs") : TESS_OK);
    TESS_TRY(is_usdz(bytes) ? refuse_as(importer, ".usdz") : TESS_OK);
    const bool is_dwg = tess_bytes_match(bytes, 0, "AC10") && bytes.size > 6 && bytes.data[6] == 0;
    return is_dwg ? refuse_as(importer, ".dwg") : TESS_OK;
}

tess_status tess_refuse_by_name(tess_importer *importer, tess_text name) {
    for (const unread_format *format = formats; format < formats + TESS_COUNT(formats); format++) {
        for (size_t i = 0; i < TESS_COUNT(format->extensions) && format->extensions[i] != NULL; i++) {
            if (tess_text_ends_with(name, format->extensions[i])) {
                return refuse(importer, format->name, format->remedy);
            }
        }
    }
    return TESS_OK;
}

tess_status tess_refuse_partly_read(tess_importer *importer, tess_bytes bytes) {
    static const char *const kinds[][3] = {
        {"BLENDER", "what this .blend file holds", EXPORT_SCENE},
        {"Caligari V00.01A", "what this text COB file holds", EXPORT_MESH},
        {"AutoCAD Binary DXF", "binary DXF", "export it as text DXF, FBX or STL"},
        {"ISO-10303-21", "what this IFC file holds", "convert it to glTF, as IfcConvert does"},
        {"PK\3\4", "this zip archive", UNPACK},
    };
    for (size_t i = 0; i < TESS_COUNT(kinds); i++) {
        if (tess_text_starts_with(header_of(bytes), kinds[i][0])) {
            return refuse(importer, kinds[i][1], kinds[i][2]);
        }
    }
    return TESS_OK;
}
