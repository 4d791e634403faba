/// Tessera: a GPU-driven renderer on WebGPU. This header includes the whole public API.
///
/// These hold in every header, unless it says otherwise:
/// - Space is right-handed, and Y is up unless the scene has another up axis. Front faces wind counter-clockwise.
///   Lengths are in the scene's units, angles in radians and times in seconds. Colours are linear.
/// - Where a struct has a `_defaults` or `_preset` function, start from that. In every other `_desc` and `_options`,
///   zero means the default. Name the fields that you set: later releases append more.
/// - A pointer may be NULL only where that is stated, or for an array of no items. What a call is given is copied, or
///   read before it returns. What it gives back holds only if it returns TESS_OK.
/// - A renderer, and all that is made from it, belongs to one thread at a time.
#ifndef TESSERA_TESSERA_H
#define TESSERA_TESSERA_H

#include <tessera/actor.h>
#include <tessera/animation.h>
#include <tessera/archive.h>
#include <tessera/asset.h>
#include <tessera/bake.h>
#include <tessera/base.h>
#include <tessera/batch.h>
#include <tessera/camera.h>
#include <tessera/camera_path.h>
#include <tessera/controls.h>
#include <tessera/creature.h>
#include <tessera/creature_files.h>
#include <tessera/crowd.h>
#include <tessera/cues.h>
#include <tessera/environment.h>
#include <tessera/font.h>
#include <tessera/forward.h>
#include <tessera/geometry.h>
#include <tessera/ground.h>
#include <tessera/import.h>
#include <tessera/inset.h>
#include <tessera/labels.h>
#include <tessera/light.h>
#include <tessera/lines.h>
#include <tessera/load.h>
#include <tessera/material.h>
#include <tessera/maths.h>
#include <tessera/model.h>
#include <tessera/objects.h>
#include <tessera/outlines.h>
#include <tessera/particles.h>
#include <tessera/pass.h>
#include <tessera/pick.h>
#include <tessera/population.h>
#include <tessera/pose.h>
#include <tessera/reader.h>
#include <tessera/renderer.h>
#include <tessera/save.h>
#include <tessera/scene.h>
#include <tessera/shapes.h>
#include <tessera/skin.h>
#include <tessera/smoke.h>
#include <tessera/space.h>
#include <tessera/still.h>
#include <tessera/surroundings.h>
#include <tessera/verify.h>
#include <tessera/view.h>
#include <tessera/water.h>
#include <tessera/webgpu.h>
#include <tessera/window.h>
#include <tessera/worlds.h>

#endif
