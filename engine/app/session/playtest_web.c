// A playtest's recording is offered as a download.
#include "app/session/playtest.h"

void page_download(const char *name, const char *data, size_t size);

bool playtest_deliver(const char *name, const Buffer *contents, Buffer *place, Failure *failure) {
    (void)failure;
    page_download(name, contents->data, contents->size);
    buffer_append_text(place, name);
    return true;
}
