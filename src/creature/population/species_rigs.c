// The one place where populations meet the compiler.
#include "creature/population/population.h"

tess_status tess_population_create(const tess_population_desc *desc, tess_population **population, tess_error *error) {
    return tess_population_create_from_rigs(desc, tess_species_rig, population, error);
}
