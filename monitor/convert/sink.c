#include "monitor/convert/sink.h"

#include "collector/text.h"

#include <errno.h>
#include <math.h>
#include <unistd.h>

void fg_sink_flush(struct fg_sink *sink)
{
    for (size_t done = 0; done < sink->length && !sink->error;) {
        const ssize_t count = write(sink->fd, sink->buffer + done, sink->length - done);
        if (count >= 0)
            done += (size_t)count;
        else if (errno != EINTR)
            sink->error = errno;
    }
    sink->written += sink->length;
    sink->length = 0;
}

void fg_sink_number(struct fg_sink *sink, double number, int decimals)
{
    static const double scales[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6};
    const double scaled = fabs(number) * scales[decimals] + 0.5;
    char text[32];
    char *first = text + sizeof text;

    if (scaled >= 1e18) {
        fg_format(text, sizeof text, "%.17g", number);
        fg_sink_text(sink, text);
        return;
    }
    uint64_t units = (uint64_t)scaled;
    for (; decimals && units % 10 == 0; decimals--)
        units /= 10;
    do {
        *--first = (char)('0' + units % 10);
        if (!--decimals)
            *--first = '.';
    } while ((units /= 10) || decimals >= 0);
    if (number < 0 && scaled >= 1)
        *--first = '-';
    fg_sink_bytes(sink, first, (size_t)(text + sizeof text - first));
}
