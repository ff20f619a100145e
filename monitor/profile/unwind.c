#include "monitor/profile/unwind.h"

#include "collector/profile/array.h"
#include "collector/util.h"

#include <dwarf.h>

struct numbers {
    unsigned bx, bp, sp, ip;
};

struct machine {
    uint64_t stack[8];
    size_t depth;
};

static struct numbers numbers_of(const struct fg_profile_sample *sample)
{
    return sample->flags & FG_SAMPLE_32_BIT ? (struct numbers){3, 5, 4, 8} : (struct numbers){3, 6, 7, 16};
}

static void set(struct fg_unwinder *unwinder, unsigned number, uint64_t value)
{
    unwinder->registers[number] = value;
    unwinder->known |= 1U << number;
}

static bool knows(const struct fg_unwinder *unwinder, uint64_t number)
{
    return number < FG_REGISTER_COUNT && unwinder->known >> number & 1;
}

struct fg_unwinder fg_unwinder_begin(const struct fg_profile_sample *sample)
{
    const struct numbers numbers = numbers_of(sample);
    struct fg_unwinder unwinder = {.sample = sample, .address = sample->ip};

    if (sample->bx)
        set(&unwinder, numbers.bx, sample->bx);
    if (sample->bp)
        set(&unwinder, numbers.bp, sample->bp);
    set(&unwinder, numbers.sp, sample->sp);
    set(&unwinder, numbers.ip, sample->ip);
    return unwinder;
}

static uint64_t word_distance(const void *words, size_t at)
{
    return ((const uint64_t *)words)[at] >> FG_STACK_VALUE_BITS;
}

static bool read_word(const struct fg_profile_sample *sample, uint64_t address, uint64_t *value)
{
    const uint64_t *words = (const void *)(sample + 1);
    const size_t count = fg_count_up_to(address - sample->sp, words, sample->word_count, word_distance);

    if (!count || word_distance(words, count - 1) != address - sample->sp)
        return false;
    *value = words[count - 1] & ((UINT64_C(1) << FG_STACK_VALUE_BITS) - 1);
    return true;
}

static bool push(struct machine *machine, uint64_t value)
{
    if (machine->depth == FG_COUNT(machine->stack))
        return false;
    machine->stack[machine->depth++] = value;
    return true;
}

static bool push_register(struct machine *machine, const struct fg_unwinder *unwinder, uint64_t number, uint64_t plus)
{
    return knows(unwinder, number) && push(machine, unwinder->registers[number] + plus);
}

static bool combine(struct machine *machine, unsigned operation)
{
    if (machine->depth < 2)
        return false;
    const uint64_t right = machine->stack[--machine->depth];
    const uint64_t left = machine->stack[--machine->depth];
    switch (operation) {
    case DW_OP_and:
        return push(machine, left & right);
    case DW_OP_ge:
        return push(machine, (int64_t)left >= (int64_t)right);
    case DW_OP_plus:
        return push(machine, left + right);
    case DW_OP_shl:
        return right < 64 && push(machine, left << right);
    default:
        return false;
    }
}

/* Knows what compilers, linkers' stubs and signal frames use. */
static bool apply(struct machine *machine, const struct fg_unwinder *unwinder, const Dwarf_Op *op, const uint64_t *base)
{
    uint64_t *top = machine->depth ? &machine->stack[machine->depth - 1] : nullptr;

    if (op->atom >= DW_OP_lit0 && op->atom <= DW_OP_lit31)
        return push(machine, op->atom - DW_OP_lit0);
    if (op->atom >= DW_OP_breg0 && op->atom <= DW_OP_breg31)
        return push_register(machine, unwinder, op->atom - DW_OP_breg0, op->number);
    switch (op->atom) {
    case DW_OP_bregx:
        return push_register(machine, unwinder, op->number, op->number2);
    case DW_OP_regx:
        return push_register(machine, unwinder, op->number, 0);
    case DW_OP_call_frame_cfa:
        return base && push(machine, *base);
    case DW_OP_plus_uconst:
        return push(machine, op->number) && combine(machine, DW_OP_plus);
    case DW_OP_deref:
        return top && read_word(unwinder->sample, *top, top);
    case DW_OP_stack_value:
        return true;
    default:
        return combine(machine, op->atom);
    }
}

/* `base` is the frame's canonical address, or nullptr while that is being worked out. */
static bool evaluate(const struct fg_unwinder *unwinder, const Dwarf_Op *ops, size_t count, const uint64_t *base,
                     uint64_t *result)
{
    struct machine machine = {};

    for (size_t i = 0; i < count; i++)
        if (!apply(&machine, unwinder, &ops[i], base))
            return false;
    if (machine.depth)
        *result = machine.stack[machine.depth - 1];
    return machine.depth;
}

/* Gives the caller a register that this frame has saved, or has left alone. */
static void restore(const struct fg_unwinder *callee, struct fg_unwinder *caller, Dwarf_Frame *frame, unsigned number,
                    uint64_t base)
{
    const bool is_return = number == numbers_of(callee->sample).ip;
    Dwarf_Op room[3];
    Dwarf_Op *ops;
    size_t count;
    uint64_t value = 0;

    if (fg_libdw.dwarf_frame_register(frame, (int)number, room, &ops, &count) ||
        (count && !evaluate(callee, ops, count, &base, &value)))
        return;
    const bool is_value = count && (ops[count - 1].atom == DW_OP_stack_value || ops[count - 1].atom == DW_OP_regx);
    /* The tables go on naming a register's place after an epilogue has popped it. */
    const bool is_unchanged = !count || (!is_value && value < callee->sample->sp);

    if (is_unchanged && !is_return && knows(callee, number))
        set(caller, number, callee->registers[number]);
    else if (!is_unchanged && (is_value || read_word(callee->sample, value, &value)))
        set(caller, number, value);
}

bool fg_unwinder_step(struct fg_unwinder *unwinder, Dwarf_Frame *frame)
{
    const struct numbers numbers = numbers_of(unwinder->sample);
    struct fg_unwinder caller = {.sample = unwinder->sample};
    Dwarf_Op *ops;
    size_t count;
    uint64_t base;
    bool is_signal;

    if (fg_libdw.dwarf_frame_info(frame, nullptr, nullptr, &is_signal) != (int)numbers.ip ||
        fg_libdw.dwarf_frame_cfa(frame, &ops, &count) || !evaluate(unwinder, ops, count, nullptr, &base) ||
        base <= unwinder->registers[numbers.sp])
        return false;
    restore(unwinder, &caller, frame, numbers.bx, base);
    restore(unwinder, &caller, frame, numbers.bp, base);
    restore(unwinder, &caller, frame, numbers.ip, base);
    set(&caller, numbers.sp, base);
    /* A return address is past its call, which may be the function's last instruction. */
    caller.address = caller.registers[numbers.ip] - !is_signal;
    *unwinder = caller;
    return knows(&caller, numbers.ip);
}
