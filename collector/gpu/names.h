/* A GPU's name from the system's list of PCI ids, which takes milliseconds to search. May block. */
#pragma once

#include "collector/gpu/gpu.h"

#include <stdio.h>

/* Without `search`, or where the list does not have it, the name is made of its vendor and ids, or its driver. */
void fg_gpu_find_name(struct fg_gpu_identity *identity, bool search);

/* The same from an open list, which may be nullptr. */
void fg_gpu_name_from(struct fg_gpu_identity *identity, FILE *list);
