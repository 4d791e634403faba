tessera_add_test(hdr LABEL cpu LIBRARIES import_harness)
tessera_add_test(images LABEL cpu LIBRARIES import_harness deps::webp PNG::PNG JPEG::JPEG ZLIB::ZLIB)
