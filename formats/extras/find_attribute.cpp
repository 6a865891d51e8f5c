#include "packer.h"

extern "C" const pk_attribute* pk_find_attribute(const pk_primitive* primitive, pk_semantic semantic, uint32_t set,
                                                 int32_t target) {
    for (uint32_t index = 0; index < primitive->attribute_count; index++) {
        const pk_attribute& attribute = primitive->attributes[index];
        if (attribute.semantic == semantic && attribute.set == set && attribute.target == target) return &attribute;
    }
    return nullptr;
}
