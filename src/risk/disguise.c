#include "risk/disguise.h"

#include "base/path.h"
#include "base/utf8.h"
#include "parse/code.h"
#include "parse/hidden_text.h"

enum {
    OFF_SCREEN_BLANKS = 200,
    /* Every real font, image and sound has a NUL this early. */
    SNIFFED_BYTES = 512,
};

static void check_name(struct reading *reading)
{
    struct signatures *signatures = reading->scan->signatures;
    const struct entry *file = &reading->launch.file;
    struct str start = str_head(reading->text, SNIFFED_BYTES);
    if (reading->launch.code.len || !start.len || str_find_byte(start, '\0') != STR_NONE)
        return;
    bool named_as_data =
        signatures_listed(signatures, "data-extensions", path_extension(file->path)) ||
        signatures_listed(signatures, "data-extensions", path_extension(file->node->name));
    if (named_as_data && !signatures_match(signatures, "data-as-text", start))
        reading_signal(reading, S("disguised-script"), 0);
}

/* Enough blanks that start before some byte would cover it, so most bytes need no look. */
static struct str skip_unpadded(struct str text)
{
    for (;;) {
        unsigned char last = (unsigned char)str_at(text, OFF_SCREEN_BLANKS - 1);
        if (!text.len || last >= 0x80 || code_is_blank(last))
            return text;
        text = str_skip(text, OFF_SCREEN_BLANKS);
    }
}

/* Moves past a run of blanks and the character after it, at which *code starts. */
static size_t take_blanks(struct str *code, struct str *rest)
{
    size_t count = 0;
    uint32_t character;
    for (*code = *rest; utf8_next(&character, rest) && code_is_blank(character); *code = *rest)
        count++;
    return count;
}

static void check_padding(struct reading *reading)
{
    for (struct str code, rest = reading->text; rest.len;) {
        rest = skip_unpadded(rest);
        if (take_blanks(&code, &rest) >= OFF_SCREEN_BLANKS && code.len &&
            !signatures_match(reading->scan->signatures, "no-code-after-blanks", code)) {
            reading_signal(reading, S("off-screen-code"), reading->text.len - code.len);
            return;
        }
    }
}

void disguise_check(struct reading *reading)
{
    check_name(reading);
    check_padding(reading);
    struct str hidden = hidden_text_find(reading->text);
    if (hidden.len)
        reading_signal(reading, S("invisible-text"), (size_t)(hidden.ptr - reading->text.ptr));
}
