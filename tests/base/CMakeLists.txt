tessera_add_test(threads LABEL cpu LIBRARIES tessera_cpu)
