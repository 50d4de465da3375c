#include "parse/lines.h"

#include "parse/draft.h"

static struct str join_continued(struct draft *draft, struct str line)
{
    struct buf joined = {.arena = draft->arena};
    while (str_ends(line, S("\\"))) {
        buf_add(&joined, str_head(line, line.len - 1));
        if (!str_next_any_line(&line, &draft->rest))
            line = S("");
    }
    buf_add(&joined, line);
    return buf_str(&joined);
}

struct parsed lines_parse(struct arena *arena, struct str text)
{
    struct draft draft = draft_start(arena, text, DOC_LIST);
    for (struct str line; str_next_any_line(&line, &draft.rest);) {
        if (!draft_before_comment(line).len)
            continue;
        struct position position = draft_position(&draft, line);
        draft_add(&draft, draft.root, S(""), position, DOC_STRING,
                  draft_before_comment(join_continued(&draft, line)));
    }
    return draft_finish(&draft);
}
