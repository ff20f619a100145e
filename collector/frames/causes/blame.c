#include "collector/frames/causes/blame.h"

#include "collector/text.h"

/* The most that one of each can explain, and for a minor fault the least too. A huge page takes long to clear. */
#define MINOR_FAULT_MOST_MS 0.2F
#define MINOR_FAULT_LEAST_MS 0.0005F
#define STALL_MOST_MS 0.5F /* for each fault, under memory pressure */
#define SEEK_MOST_MS 5.0F
#define KIB_MOST_MS 0.01F
#define FAST_STORAGE 0.02F /* of those two; such short waits can slip between looks */

/* What the kernel usually runs for each. Only their ratios count. */
#define MINOR_FAULT_USUAL_MS 0.002F
#define KIB_USUAL_MS 0.001F

#define LEAST_SHARE (1 / 3.0F) /* of the extra time, that a cause must explain */
#define TELLING_WEIGHT 1.5F

static constexpr int POLLING_SLEEPS = 4;

/* The extra time that has not been given to a cause yet, and what has. */
struct ledger {
    const struct fg_symptoms *symptoms;
    float extra, run, wait, blocked;
    float all_blocked;             /* `blocked`, before any was taken */
    float worker_run, worker_wait; /* taken from `blocked` */
    float explained[FG_CAUSE_COUNT];
};

static float take(float *from, float most)
{
    const float taken = FG_CLAMP(most, 0, *from);

    *from -= taken;
    return taken;
}

static float part_of(const struct fg_strain *strain, enum fg_strain_part part)
{
    return (float)strain->of[part];
}

static unsigned looks_while_blocked(const struct fg_sightings *sightings)
{
    unsigned looks = 0;

    for (int doing = FG_DOING_SLEEP; doing < FG_DOINGS; doing++)
        looks += sightings->presenter[doing];
    return looks;
}

/* Of the time for which the presenter was blocked. */
static float share_seen(const struct fg_sightings *sightings, enum fg_doing doing)
{
    const unsigned looks = looks_while_blocked(sightings);

    return looks ? (float)(sightings->presenter[doing] + sightings->others[doing]) / (float)looks : 0;
}

/* A thread that polls with short sleeps may be waiting for somebody all the same. */
static float share_asleep(const struct fg_symptoms *symptoms)
{
    return part_of(&symptoms->own, FG_STRAIN_SLEEPS) < POLLING_SLEEPS ? share_seen(&symptoms->sightings, FG_DOING_SLEEP)
                                                                      : 0;
}

/* Where no look found them, only counts bound the waits: by a part of what the slowest storage would take. */
static float counted_wait_ms(const struct fg_symptoms *symptoms, const struct fg_strain *strain, enum fg_cause cause)
{
    const float part = looks_while_blocked(&symptoms->sightings) ? FAST_STORAGE : 1;
    const float kib = part_of(strain, FG_STRAIN_STORAGE_KIB);

    if (cause == FG_CAUSE_FAULTS)
        return part * part_of(strain, FG_STRAIN_MAJOR_FAULTS) * SEEK_MOST_MS;
    return part * (FG_MIN(part_of(strain, FG_STRAIN_SLEEPS), kib / 4) * SEEK_MOST_MS + kib * KIB_MOST_MS);
}

/* In this time the presenter waited for no thread, however busy one was. */
static float own_storage_ms(const struct ledger *ledger)
{
    const struct fg_symptoms *symptoms = ledger->symptoms;
    const unsigned *seen = symptoms->sightings.presenter;
    const unsigned looks = FG_MAX(looks_while_blocked(&symptoms->sightings), 1);

    return ledger->all_blocked * (float)(seen[FG_DOING_STORAGE] + seen[FG_DOING_FAULT]) / (float)looks +
           counted_wait_ms(symptoms, &symptoms->own, FG_CAUSE_FAULTS) +
           counted_wait_ms(symptoms, &symptoms->own, FG_CAUSE_IO);
}

static double both(const struct fg_symptoms *symptoms, enum fg_strain_part part)
{
    return symptoms->own.of[part] + symptoms->others.of[part];
}

static void open_ledger(struct ledger *ledger)
{
    const struct fg_symptoms *symptoms = ledger->symptoms;
    const struct fg_workers *workers = &symptoms->workers;

    ledger->extra = symptoms->frame_ms - symptoms->usual_ms;
    ledger->run = FG_MAX(symptoms->run_ms - symptoms->usual_run_ms, 0);
    ledger->wait = FG_MAX(symptoms->wait_ms - symptoms->usual_wait_ms, 0);
    ledger->blocked = FG_MAX(ledger->extra - ledger->run - ledger->wait, 0);
    if (symptoms->never_slept) /* so interrupts or a hypervisor had the rest */
        ledger->wait += take(&ledger->blocked, ledger->blocked);
    ledger->all_blocked = ledger->blocked;
    ledger->explained[FG_CAUSE_BLOCKED] = take(&ledger->blocked, ledger->blocked * share_asleep(symptoms));
    ledger->worker_wait =
        take(&ledger->blocked, FG_MIN(workers->share * ledger->extra, ledger->blocked - own_storage_ms(ledger)));
    ledger->worker_run = take(&ledger->worker_wait, workers->run_ms);
}

/* Of the time for which the presenter waited for anything but a CPU. */
static float take_waiting(struct ledger *ledger, float most)
{
    const float of_workers = take(&ledger->worker_run, most);

    return of_workers + take(&ledger->blocked, most - of_workers);
}

/* A build's wall time includes its waits for a CPU, which stay what they are. */
static void charge_builds(struct ledger *ledger)
{
    const struct fg_symptoms *symptoms = ledger->symptoms;
    const float own_ms = symptoms->own_build_ms + symptoms->setup_ms;
    const float own_run = take(&ledger->run, own_ms);

    ledger->explained[FG_CAUSE_SHADER] = own_run + take_waiting(ledger, own_ms - own_run + symptoms->other_build_ms);
}

static void charge_gpu(struct ledger *ledger)
{
    const struct fg_symptoms *symptoms = ledger->symptoms;
    const float in_driver = share_seen(&symptoms->sightings, FG_DOING_GPU) * (ledger->blocked + ledger->worker_run);
    float most = FG_MAX(symptoms->gpu_least_ms, FG_MIN(in_driver, symptoms->gpu_most_ms));

    if (symptoms->workers.is_rasteriser)
        most = FG_MAX(most, ledger->worker_run);
    ledger->explained[FG_CAUSE_GPU] = take_waiting(ledger, most);
}

/* The pressure is the whole machine's, so it holds up only those that have been asking for pages. */
static float stalled_ms(const struct fg_symptoms *symptoms, double faults)
{
    return FG_MIN(symptoms->memory_stall_ms, (float)faults * STALL_MOST_MS);
}

/* The kernel's part of some running time. Reading a file faults its buffer in, and a major fault reads a file. */
static void charge_kernel(struct ledger *ledger, float *run, const struct fg_strain *strain)
{
    const float minor = part_of(strain, FG_STRAIN_MINOR_FAULTS);
    const float major = part_of(strain, FG_STRAIN_MAJOR_FAULTS);
    const float kib = part_of(strain, FG_STRAIN_STORAGE_KIB);
    const float share = kib > 0 ? kib * KIB_USUAL_MS / (kib * KIB_USUAL_MS + minor * MINOR_FAULT_USUAL_MS) : 0;
    float kernel = part_of(strain, FG_STRAIN_KERNEL_MS);

    const float for_storage = take(&kernel, FG_MIN(share * kernel, kib * KIB_MOST_MS));
    ledger->explained[major >= 1 ? FG_CAUSE_FAULTS : FG_CAUSE_IO] += take(run, for_storage);
    const float for_faults = FG_MIN(kernel, minor * MINOR_FAULT_MOST_MS + stalled_ms(ledger->symptoms, minor + major));
    ledger->explained[FG_CAUSE_FAULTS] += take(run, FG_MAX(for_faults, minor * MINOR_FAULT_LEAST_MS));
}

static void charge_unseen_waits(struct ledger *ledger, const struct fg_strain *strain)
{
    ledger->explained[FG_CAUSE_FAULTS] +=
        take(&ledger->blocked, counted_wait_ms(ledger->symptoms, strain, FG_CAUSE_FAULTS));
    ledger->explained[FG_CAUSE_IO] += take(&ledger->blocked, counted_wait_ms(ledger->symptoms, strain, FG_CAUSE_IO));
}

static void charge_waits(struct ledger *ledger)
{
    const struct fg_symptoms *symptoms = ledger->symptoms;
    const float blocked = ledger->all_blocked;
    const bool seen = looks_while_blocked(&symptoms->sightings);

    ledger->explained[FG_CAUSE_FAULTS] +=
        take(&ledger->blocked, blocked * share_seen(&symptoms->sightings, FG_DOING_FAULT));
    ledger->explained[FG_CAUSE_IO] +=
        take(&ledger->blocked, blocked * share_seen(&symptoms->sightings, FG_DOING_STORAGE));
    charge_unseen_waits(ledger, &symptoms->own);
    charge_unseen_waits(ledger, &symptoms->others);
    ledger->explained[FG_CAUSE_FAULTS] +=
        take(&ledger->blocked,
             stalled_ms(symptoms, both(symptoms, FG_STRAIN_MINOR_FAULTS) + both(symptoms, FG_STRAIN_MAJOR_FAULTS)));

    /* A software renderer that is always busy is no worker, but it is the game's GPU. */
    if (2 * symptoms->sightings.rasterising > looks_while_blocked(&symptoms->sightings))
        ledger->explained[FG_CAUSE_GPU] += take(&ledger->blocked, ledger->blocked);

    /* It is only "none of the above" if those were looked for. */
    const bool may_be_storage = !seen && part_of(&symptoms->own, FG_STRAIN_STORAGE_KIB) >= 1;
    const bool may_be_hidden =
        may_be_storage || !symptoms->workers.known || symptoms->workers.in_doubt || !(symptoms->has_wait || seen);
    ledger->explained[may_be_hidden ? FG_CAUSE_UNKNOWN : FG_CAUSE_BLOCKED] += ledger->blocked;
}

static void charge_the_rest(struct ledger *ledger)
{
    float wait = ledger->wait + ledger->worker_wait;

    ledger->explained[FG_CAUSE_THROTTLED] = take(&wait, ledger->symptoms->throttled_ms);
    ledger->explained[FG_CAUSE_PREEMPTED] = wait;
    ledger->explained[FG_CAUSE_CPU] = ledger->run;
    ledger->explained[FG_CAUSE_WORKER] = ledger->worker_run;
}

static enum fg_cause winner(const struct ledger *ledger)
{
    enum fg_cause best = FG_CAUSE_UNKNOWN;
    float most = 0;

    for (enum fg_cause cause = FG_CAUSE_UNKNOWN; cause < FG_CAUSE_COUNT; cause++) {
        const bool telling = cause == FG_CAUSE_SHADER || cause == FG_CAUSE_FAULTS || cause == FG_CAUSE_IO;
        const float weight = ledger->explained[cause] * (telling ? TELLING_WEIGHT : 1);
        if (weight > most && ledger->explained[cause] >= LEAST_SHARE * ledger->extra) {
            best = cause;
            most = weight;
        }
    }
    return best;
}

/* While the presenter waits for workers, their running and their waiting for a CPU stand for its own. */
static void split(const struct ledger *ledger, struct fg_blame *blame)
{
    const struct fg_symptoms *symptoms = ledger->symptoms;
    float rest = symptoms->frame_ms;

    blame->running_ms = take(&rest, symptoms->run_ms);
    blame->waiting_ms = take(&rest, symptoms->never_slept ? rest : symptoms->wait_ms);
    blame->running_ms += take(&rest, ledger->worker_run);
    blame->waiting_ms += take(&rest, ledger->worker_wait);
    blame->blocked_ms = rest;
    if (!symptoms->has_wait && !symptoms->never_slept)
        blame->waiting_ms = blame->blocked_ms = -1;
}

static bool is_our_build(const struct fg_symptoms *symptoms)
{
    return symptoms->setup_ms > symptoms->own_build_ms + symptoms->other_build_ms;
}

static const char *culprit_of(const struct ledger *ledger, enum fg_cause cause)
{
    const struct fg_symptoms *symptoms = ledger->symptoms;
    const struct fg_sightings *sightings = &symptoms->sightings;
    const bool is_waiting_for_storage = cause == FG_CAUSE_IO || cause == FG_CAUSE_FAULTS;

    if (cause == FG_CAUSE_PREEMPTED)
        return sightings->rival;
    if (cause == FG_CAUSE_SHADER && is_our_build(symptoms))
        return "Frameglass";
    if (cause == FG_CAUSE_GPU)
        return symptoms->gpu_throttle ? symptoms->gpu_throttle : "";
    if (is_waiting_for_storage && sightings->others[FG_DOING_STORAGE] + sightings->others[FG_DOING_FAULT] >
                                      sightings->presenter[FG_DOING_STORAGE] + sightings->presenter[FG_DOING_FAULT])
        return sightings->other;
    if (is_waiting_for_storage && own_storage_ms(ledger) > ledger->all_blocked / 2)
        return "";
    if (cause == FG_CAUSE_WORKER || ((is_waiting_for_storage || cause == FG_CAUSE_SHADER) &&
                                     symptoms->workers.share > 0.5F && symptoms->run_ms < symptoms->frame_ms / 2))
        return symptoms->workers.name;
    return "";
}

static void describe_work(const struct fg_symptoms *symptoms, char *out, size_t size)
{
    const char *beside = symptoms->workers.share > 0.5F ? symptoms->workers.name : ""; /* it may have spun for that */

    fg_format(out, size, "it ran for %.0f ms%s, and usually for %.1f%s%s", (double)symptoms->run_ms,
              part_of(&symptoms->own, FG_STRAIN_KERNEL_MS) > symptoms->run_ms / 2 ? ", mostly in the kernel" : "",
              (double)symptoms->usual_run_ms, *beside ? "; also busy: " : "", beside);
}

static void describe(const struct ledger *ledger, struct fg_hitch *hitch)
{
    const struct fg_symptoms *symptoms = ledger->symptoms;
    const char *culprit = hitch->blame.culprit;
    const double ms = ledger->explained[hitch->blame.cause];
    char *out = hitch->evidence;
    const size_t size = sizeof hitch->evidence;

    switch (hitch->blame.cause) {
    case FG_CAUSE_CPU:
        describe_work(symptoms, out, size);
        break;
    case FG_CAUSE_WORKER:
        fg_format(out, size, "it waited %.0f ms while %s worked", ms, *culprit ? culprit : "a thread that has ended");
        break;
    case FG_CAUSE_PREEMPTED:
        fg_format(out, size, "ready for %.0f ms with no CPU%s%s", ms,
                  !*culprit                          ? ""
                  : symptoms->sightings.rival_is_own ? ", which went to its own thread "
                                                     : ", which went to ",
                  culprit);
        break;
    case FG_CAUSE_THROTTLED:
        fg_format(out, size, "its cgroup's CPU quota held it for %.0f ms", ms);
        break;
    case FG_CAUSE_FAULTS:
        fg_format(out, size, "%.0f minor and %.0f major faults more than usual; %.0f ms of memory pressure",
                  both(symptoms, FG_STRAIN_MINOR_FAULTS), both(symptoms, FG_STRAIN_MAJOR_FAULTS),
                  (double)symptoms->memory_stall_ms);
        break;
    case FG_CAUSE_IO:
        fg_format(out, size, "%.0f ms for storage, with %.0f KiB more than usual read or written", ms,
                  both(symptoms, FG_STRAIN_STORAGE_KIB));
        break;
    case FG_CAUSE_SHADER:
        if (is_our_build(symptoms))
            fg_format(out, size, "%.0f ms for Frameglass to set up its HUD", ms);
        else
            fg_format(out, size, "%.0f ms in %u call%s that build shaders or pipelines", ms, symptoms->builds,
                      symptoms->builds == 1 ? "" : "s");
        break;
    case FG_CAUSE_GPU:
        fg_format(out, size, "it waited %.0f ms more than usual for the %s%s%s", ms,
                  symptoms->workers.is_rasteriser || symptoms->sightings.rasterising ? "software renderer" : "GPU",
                  *culprit ? ": " : "", culprit);
        break;
    case FG_CAUSE_BLOCKED:
        fg_format(out, size, "it %s for %.0f ms more than usual",
                  share_asleep(symptoms) > 0.5F ? "slept" : "waited, and no thread worked,", ms);
        break;
    default:
        if (ms >= LEAST_SHARE * ledger->extra)
            fg_format(out, size, "it was blocked for %.0f ms more than usual, with too little sign of why", ms);
        else
            fg_format(out, size, "nothing that was measured explains a third of the extra time");
    }
}

void fg_blame_judge(const struct fg_symptoms *symptoms, struct fg_hitch *hitch)
{
    struct ledger ledger = {.symptoms = symptoms};

    hitch->blame = (struct fg_blame){FG_CAUSE_UNKNOWN, -1, -1, -1, ""};
    if (!symptoms->has_run) {
        fg_format(hitch->evidence, sizeof hitch->evidence, "the threads were not measured");
        return;
    }
    open_ledger(&ledger);
    split(&ledger, &hitch->blame);
    charge_builds(&ledger);
    charge_gpu(&ledger);
    charge_kernel(&ledger, &ledger.run, &symptoms->own);
    charge_kernel(&ledger, &ledger.worker_run, &symptoms->others);
    charge_waits(&ledger);
    charge_the_rest(&ledger);
    hitch->blame.cause = winner(&ledger);
    fg_format(hitch->blame.culprit, sizeof hitch->blame.culprit, "%s", culprit_of(&ledger, hitch->blame.cause));
    describe(&ledger, hitch);
}
