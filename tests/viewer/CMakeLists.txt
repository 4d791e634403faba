tessera_add_test(controls LABEL cpu LIBRARIES tessera)
