tessera_add_test(bc7 LABEL cpu LIBRARIES tessera_cpu tessera_import)
tessera_add_test(prepare LABEL cpu LIBRARIES tessera_cpu)
