/* CapFrameX's JSON. Its arrays are PresentMon's columns, so they are written as CSV in memory and read as any log is.
 */
#include "monitor/logs/reader.h"
#include "monitor/logs/words.h"

#include <errno.h>
#include <jansson.h>
#include <sys/mman.h>
#include <unistd.h>

enum { SIZE_LIMIT_MIB = 64 };
enum { TIME, LENGTH, COLUMNS = 5 };

static const char keys[COLUMNS][20] = {"TimeInSeconds", "MsBetweenPresents", "MsInPresentAPI", "CpuActive",
                                       "GpuActive"};
static const char head[] = "//Format=JSON\n"
                           "SwapChainAddress,TimeInSeconds,MsBetweenPresents,MsInPresentAPI,MsCPUBusy,MsGPUBusy\n";

static size_t take(void *buffer, size_t size, void *context)
{
    struct fg_csv_lines *lines = context;

    if (FG_MAX(lines->size, lines->done) > (uint64_t)SIZE_LIMIT_MIB << 20)
        fg_csv_refuse(lines, "is larger than the limit of %d MiB for JSON", SIZE_LIMIT_MIB);
    return lines->has_failed ? 0 : fg_csv_take(lines, buffer, size);
}

static struct fg_csv_text text_of(const json_t *info, const char *key)
{
    const json_t *value = json_object_get(info, key);
    const char *text = json_is_string(value) ? json_string_value(value) : "";

    return fg_csv_trim((struct fg_csv_text){text, text + strlen(text)});
}

static void describe(const json_t *info, struct fg_run *about)
{
    static const struct {
        char key[19];
        uint8_t fact;
    } facts[] = {
        {"OS", FG_FACT_OS},
        {"Processor", FG_FACT_CPU},
        {"SystemRam", FG_FACT_RAM},
        {"GPU", FG_FACT_GPU},
        {"GPUDriverVersion", FG_FACT_DRIVER},
        {"ApiInfo", FG_FACT_API},
        {"ResolutionInfo", FG_FACT_RESOLUTION},
        {"Comment", FG_FACT_COMMENT},
        {"CreationDate", FG_FACT_STARTED},
        {"AppVersion", FG_FACT_VERSION},
    };

    for (size_t i = 0; i < FG_COUNT(facts); i++)
        fg_run_set_fact(about, facts[i].fact, text_of(info, facts[i].key));
    if (fg_csv_length(text_of(info, "ProcessName")))
        about->program = fg_run_text(text_of(info, "ProcessName"));
}

/* A capture's runs become streams, each of which starts at `end_s`, where the one before ended. */
static bool put_run(struct fg_csv_lines *lines, FILE *out, const json_t *data, size_t number, double *end_s)
{
    const json_t *columns[COLUMNS];
    const size_t count = json_array_size(json_object_get(data, keys[LENGTH]));

    for (int i = 0; i < COLUMNS; i++) {
        columns[i] = json_object_get(data, keys[i]);
        if (!count || (json_array_size(columns[i]) != count && (i == TIME || json_array_size(columns[i]))))
            return fg_csv_refuse(lines, "run %zu lacks %s, or has it for other frames", number,
                                 keys[count ? i : LENGTH]);
    }
    const double shift_s = *end_s + json_number_value(json_array_get(columns[LENGTH], 0)) / 1000 -
                           json_number_value(json_array_get(columns[TIME], 0));
    for (size_t frame = 0; frame < count; frame++) {
        fprintf(out, "%zu", number);
        for (int i = 0; i < COLUMNS; i++) {
            const json_t *value = json_array_get(columns[i], frame);
            const double cell = json_number_value(value) + (i == TIME ? shift_s : 0);
            if (i <= LENGTH && (!json_is_number(value) || (i == LENGTH && cell < 0)))
                return fg_csv_refuse(lines, "run %zu, frame %zu: %s is no time", number, frame + 1, keys[i]);
            fprintf(out, json_is_number(value) ? ",%.9f" : ",", cell);
            *end_s = i == TIME ? cell : *end_s;
        }
        fputc('\n', out);
    }
    return true;
}

static bool put_runs(struct fg_csv_lines *lines, const json_t *runs)
{
    FILE *out = fdopen(memfd_create("frameglass-log", MFD_CLOEXEC), "w");
    double end_s = 0;

    if (!out)
        return fg_csv_refuse(lines, "cannot be read: %s", strerror(errno));
    fputs(head, out);
    for (size_t i = 0; i < json_array_size(runs) && !lines->has_failed; i++)
        put_run(lines, out, json_object_get(json_array_get(runs, i), "CaptureData"), i + 1, &end_s);
    if (fflush(out) || ferror(out))
        fg_csv_refuse(lines, "cannot be read: %s", strerror(errno));
    const bool is_read = !lines->has_failed && fg_csv_read_instead(lines, fileno(out));
    fclose(out);
    return is_read;
}

bool fg_log_unpack_capframex(struct fg_csv_lines *lines, struct fg_run *about)
{
    json_error_t error;
    json_t *capture = json_load_callback(take, lines, JSON_DECODE_INT_AS_REAL, &error);

    if (!capture)
        return fg_csv_refuse(lines, "is CapFrameX's JSON, but damaged or cut off: %s, at byte %d", error.text,
                             error.position);
    describe(json_object_get(capture, "Info"), about);
    const bool is_read = put_runs(lines, json_object_get(capture, "Runs"));
    json_decref(capture);
    return is_read;
}
