/* The steps that every part of a reading takes, and their limits. */
#include "risk/code/script.h"

#include "base/limits.h"

enum {
    LONGEST_SUBJECT = 1024, /* no path or address is longer, so no pattern is tried on what is */
    WORK_PER_TOKEN = 8,
    WORK_PER_COST = 4, /* most of it is copying, which is quick */
};

void script_lead(struct script *script, enum language language, struct entry file, size_t offset,
                 struct str text)
{
    /* A module has a reading of its own. */
    if (!script->module.depth)
        VEC_PUSH(script->arena, &script->leads,
                 (struct waiting_lead){language, file, offset, script->leads.count, text,
                                       script->scope->function});
}

struct str script_word(struct script *script, size_t index)
{
    return code_value(script->arena, &script->code, index);
}

size_t script_offset(const struct script *script, size_t index)
{
    return script->module.depth ? script->module.offset : code_at(&script->code, index).offset;
}

bool script_spend(struct script *script, size_t work)
{
    script->work += work;
    return script->work <= LIMIT_CODE_WORK && reading_spend(script->reading, work / WORK_PER_COST);
}

bool script_spend_tokens(struct script *script, size_t count)
{
    return script_spend(script, count * WORK_PER_TOKEN);
}

/* Of a script with too many tokens, the start is still read. */
void script_read_tokens(struct script *script)
{
    size_t count = script->code.tokens.count;
    script->tokens += count;
    if (script->module.depth && script->tokens > LIMIT_CODE_TOKENS)
        return;
    if (reading_spend(script->reading, count * COST_OF_TOKEN))
        script_read_block(script, (struct cursor){0, count});
}

bool script_matches(struct script *script, const char *pattern, struct str text)
{
    return text.len && text.len <= LONGEST_SUBJECT &&
           reading_spend(script->reading, COST_OF_WORD + text.len / WORK_PER_COST) &&
           signatures_match(script->signatures, pattern, text);
}

bool script_first_time(struct script *script, const char *topic, struct str text)
{
    if (!script_spend(script, text.len))
        return false;
    script->key.len = 0;
    buf_add(&script->key, str_from(topic));
    buf_add_byte(&script->key, ':');
    buf_add(&script->key, text);
    return map_add(script->arena, &script->seen, buf_str(&script->key));
}

void script_read_block(struct script *script, struct cursor block)
{
    if (script->dialect->hoist)
        script->dialect->hoist(script, block);
    while (block.at < block.end && script_spend(script, 0))
        if (!script->dialect->statement(script, &block))
            script_read_expression(script, &block);
}
