#include "import/common/clips.h"

#include "model/animation.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

tess_status tess_import_add_scalars(tess_importer *importer, uint32_t count, uint32_t *first) {
    TESS_TRY(tess_import_unfold(importer, TESS_UNFOLDED_GEOMETRY, (uint64_t)count * sizeof(float)));
    TESS_TRY(TESS_RESERVE(&importer->kept, importer->scalars, count));
    *first = (uint32_t)importer->scalars.count;
    memset(importer->scalars.items + *first, 0, count * sizeof(float));
    importer->scalars.count += count;
    return TESS_OK;
}

tess_status tess_import_add_clip(tess_importer *importer, const char *name, tess_clip_channel *channels,
                                 uint32_t count) {
    tess_model_clip clip = {.channels = channels};
    TESS_TRY(tess_import_name(importer, name, &clip.name));
    if (count > 0) {
        qsort(channels, count, sizeof *channels, tess_compare_channels);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (i > 0 && tess_compare_channels(&channels[clip.channel_count - 1], &channels[i]) == 0) {
            tess_import_warn(importer, "of a clip's channels that have the same target, only one plays");
            continue;
        }
        clip.duration = fmaxf(clip.duration, channels[i].times[channels[i].key_count - 1]);
        if (channels[i].node != TESS_NO_INDEX) {
            importer->nodes.items[channels[i].node].moves = true;
        }
        channels[clip.channel_count++] = channels[i];
    }
    return TESS_APPEND(&importer->kept, importer->clips, clip);
}

void tess_import_finish_clips(tess_importer *importer) {
    tess_raw_node *nodes = importer->nodes.items;
    for (size_t i = 0; i < importer->nodes.count; i++) {
        nodes[i].moves |= nodes[i].node.parent != TESS_NO_INDEX && nodes[nodes[i].node.parent].moves;
    }
}
