#include "parse/hidden_text.h"

#include "base/utf8.h"
#include "parse/invisible.h"

enum {
    FIRST_TAG = 0xe0020,
    LAST_TAG = 0xe007f,
    /* A region's code, and the tag that ends it. */
    LONGEST_FLAG = 8,
    /* Emoji and joining scripts need three in a row at most. */
    SHORTEST_MESSAGE = 8,
    SHORTEST_TAG_MESSAGE = 3,
};

/* One character repeated says nothing, and a rising sequence is a table of such characters. */
static bool is_message(const struct invisible_run *run)
{
    size_t tags = 0;
    bool varies = false;
    bool goes_back = false;
    struct str rest = run->text;
    for (uint32_t character, previous = 0; utf8_next(&character, &rest); previous = character) {
        tags += character >= FIRST_TAG && character <= LAST_TAG;
        varies |= character != run->first;
        goes_back |= character <= previous;
    }
    return tags >= SHORTEST_TAG_MESSAGE || (run->length >= SHORTEST_MESSAGE && varies && goes_back);
}

struct str hidden_text_find(struct str text)
{
    for (struct invisible_run run; invisible_next_run(&run, &text);)
        if (!invisible_is_flag(&run, LONGEST_FLAG) && is_message(&run))
            return run.text;
    return S("");
}
