/* The fans source. A GPU's fan is left to its own source, which knows not to wake it. */
#include "collector/clock.h"
#include "collector/source.h"
#include "collector/system/hwmon.h"

struct state {
    const struct fg_scope *scope;
    int64_t survey_due_ns;
    struct fg_probes fans;
};

static void visit_chip(void *context, const struct fg_chip *chip)
{
    struct state *state = context;
    struct fg_names files = {};

    if (!chip->is_gpu)
        fg_names_read(&files, state->scope, "fan*_input", "%s", chip->folder);
    for (size_t i = 0; i < files.count; i++)
        fg_probes_add(&state->fans, chip->folder, files.names[i], 0);
    fg_names_finish(&files);
}

/* Boards have headers with no fan on them, which may fail for good, so one that can be read is enough. */
static void read_fans(void *opaque, const struct fg_scope *scope, struct fg_value *values)
{
    struct state *state = opaque;
    struct fg_value *fastest = &values[FG_FAN_RPM];
    struct fg_value one;

    if (fg_survey_is_due(scope, &state->survey_due_ns)) {
        fg_probes_finish(&state->fans);
        state->scope = scope;
        fg_chips_visit(scope, visit_chip, state);
    }
    fg_value_miss(fastest, FG_UNSUPPORTED, "no fan sensor");
    for (size_t i = 0; i < state->fans.count; i++) {
        struct fg_probe *fan = &state->fans.list[i];
        fg_sensor_read(&fan->gauge, scope, fan->folder, fan->file, (struct fg_scale)FG_RPM, &one);
        if (!fg_value_ok(fastest) || (fg_value_ok(&one) && one.number > fastest->number))
            *fastest = one;
    }
}

static void finish_fans(void *opaque)
{
    struct state *state = opaque;
    fg_probes_finish(&state->fans);
}

const struct fg_source fg_fans_source = {sizeof(struct state), 2 * FG_SECOND, nullptr, read_fans, nullptr, finish_fans};
