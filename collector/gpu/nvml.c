#include "collector/gpu/nvml.h"

#include "collector/loading.h"
#include "collector/text.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>

static void *functions[FG_NVML_FUNCTION_COUNT];
static atomic_bool is_loaded; /* or has failed to */

static void load(void)
{
    static const char *const names[] = {
#define FUNCTION(id, name) name,
#include "collector/gpu/nvml.def"
#undef FUNCTION
    };

    fg_loading_begin();
    void *library = dlopen("libnvidia-ml.so.1", RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    for (size_t i = 0; library && i < FG_COUNT(names); i++)
        functions[i] = dlsym(library, names[i]);
    fg_loading_end();
}

static void load_once(void *)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, load);
    is_loaded = true;
}

/* Loading is an errand of its own, which a game's exit can wait for without waiting for the GPU. */
bool fg_nvml_run(const struct fg_scope *scope, void (*run)(void *), void *argument)
{
    if (scope->errand)
        return (is_loaded || scope->errand(load_once, nullptr)) && scope->errand(run, argument);
    load_once(nullptr);
    run(argument);
    return true;
}

void *fg_nvml_function(enum fg_nvml_function id)
{
    return functions[id];
}

bool fg_nvml_is_refusal(int result)
{
    return result == FG_NVML_UNSUPPORTED || result == FG_NVML_DENIED || result == FG_NVML_NO_FUNCTION ||
           result == FG_NVML_REMOVED;
}

int fg_nvml_open(void)
{
    int (*init)(void) = fg_nvml_function(FG_NVML_INIT);
    return init ? init() : FG_NVML_NO_LIBRARY;
}

void fg_nvml_close(void)
{
    int (*shut_down)(void) = fg_nvml_function(FG_NVML_SHUTDOWN);

    if (shut_down)
        shut_down();
}

void fg_nvml_fail(struct fg_value *value, int result)
{
    static const struct fg_value meanings[] = {
        [FG_NVML_NOT_OPEN] = {0, FG_STALE, "something else in the process has shut NVML down"},
        [FG_NVML_UNSUPPORTED] = {0, FG_UNSUPPORTED, "NVML does not have it for this GPU"},
        [FG_NVML_DENIED] = {0, FG_DENIED, "NVML denies it to this user"},
        [FG_NVML_NOT_FOUND] = {0, FG_UNSUPPORTED, "NVML does not have this GPU"},
        [FG_NVML_NO_DRIVER] = {0, FG_UNSUPPORTED, "NVIDIA's kernel driver is not loaded"},
        [FG_NVML_NO_LIBRARY] = {0, FG_UNSUPPORTED, "libnvidia-ml.so.1 cannot be loaded"},
        [FG_NVML_NO_FUNCTION] = {0, FG_UNSUPPORTED, "this NVML is too old to have it"},
        [FG_NVML_GPU_LOST] = {0, FG_STALE, "NVML has lost the GPU"},
        [FG_NVML_MISMATCH] = {0, FG_UNSUPPORTED, "NVML and NVIDIA's kernel driver are of different versions"},
        [FG_NVML_NO_MEMORY] = {0, FG_STALE, "there is no memory for NVML"},
        [FG_NVML_NO_DATA] = {0, FG_STALE, "NVML has no data for it"},
        [FG_NVML_REMOVED] = {0, FG_UNSUPPORTED, "this NVML no longer has it"},
    };

    if (result > 0 && (size_t)result < FG_COUNT(meanings) && *meanings[result].reason)
        *value = meanings[result];
    else
        fg_value_miss(value, FG_STALE, "NVML gives error %d", result);
}

unsigned fg_nvml_list(struct fg_gpu_identity *gpus, unsigned limit)
{
    int (*get_count)(unsigned *) = fg_nvml_function(FG_NVML_COUNT);
    int (*get_handle)(unsigned, void **) = fg_nvml_function(FG_NVML_HANDLE_BY_INDEX);
    int (*get_pci)(void *, void *) = fg_nvml_function(FG_NVML_PCI);
    unsigned count = 0;
    unsigned found = 0;

    if (!get_count || !get_handle || !get_pci || fg_nvml_open())
        return 0;
    if (get_count(&count))
        count = 0;
    for (unsigned i = 0; i < count && found < limit; i++) {
        struct {
            char old_bus_id[16];
            unsigned domain, bus, device, ids, subsystem_ids;
            char bus_id[32];
        } pci;
        void *handle;
        if (get_handle(i, &handle) || get_pci(handle, &pci))
            continue;
        gpus[found] = (struct fg_gpu_identity){"nvidia", "", "", pci.ids & UINT16_MAX, pci.ids >> 16, -1, -1};
        fg_format(gpus[found++].address, sizeof gpus->address, "%04x:%02x:%02x.0", pci.domain, pci.bus, pci.device);
    }
    fg_nvml_close();
    return found;
}
