#include "monitor/tui/input.h"

enum { WHEEL_ROWS = 3 };

void fg_cursor_fit(struct fg_cursor *cursor, struct fg_area rows, int count)
{
    const int height = FG_MAX(rows.height, 1);

    cursor->rows = rows;
    cursor->at = FG_MAX(FG_MIN(cursor->at, count - 1), 0);
    cursor->first = FG_CLAMP(cursor->first, cursor->at - height + 1, cursor->at);
    cursor->first = FG_MAX(FG_MIN(cursor->first, count - height), 0);
}

/* By how many rows a key moves; 0 if it does not. */
static int step_of(const struct fg_cursor *cursor, int key, int count)
{
    const int page = FG_MAX(cursor->rows.height - 1, 1);
    const int steps[][2] = {{FG_KEY_UP, -1},
                            {FG_KEY_DOWN, 1},
                            {FG_KEY_PAGE_UP, -page},
                            {FG_KEY_PAGE_DOWN, page},
                            {FG_KEY_HOME, -count - 1},
                            {FG_KEY_END, count + 1},
                            {FG_KEY_WHEEL_UP, -WHEEL_ROWS},
                            {FG_KEY_WHEEL_DOWN, WHEEL_ROWS}};

    for (size_t i = 0; i < FG_COUNT(steps); i++)
        if (steps[i][0] == key)
            return steps[i][1];
    return 0;
}

bool fg_cursor_move(struct fg_cursor *cursor, const struct fg_input *input, int count)
{
    const int step = step_of(cursor, input->key, count);
    const int clicked = cursor->first + input->y - cursor->rows.y;

    if (input->key == FG_KEY_CLICK && fg_area_has(cursor->rows, input->x, input->y) && clicked < count)
        cursor->at = clicked;
    else if (step)
        cursor->at += step;
    else
        return false;
    fg_cursor_fit(cursor, cursor->rows, count);
    return true;
}

bool fg_cursor_scroll(struct fg_cursor *cursor, const struct fg_input *input, int count)
{
    const int step = step_of(cursor, input->key, count);

    cursor->at = cursor->first = FG_MAX(FG_MIN(cursor->first + step, count - cursor->rows.height), 0);
    return step;
}
