tessera_add_test(threads LABEL cpu LIBRARIES tessera_cpu)
tessera_add_test(ranges LABEL cpu LIBRARIES tessera_cpu)
tessera_add_test(system LABEL cpu LIBRARIES tessera_cpu)
tessera_add_test(errors LABEL cpu LIBRARIES tessera_cpu)
