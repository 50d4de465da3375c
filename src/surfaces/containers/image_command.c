#include "base/limits.h"
#include "base/path.h"
#include "parse/jsonc.h"
#include "parse/shell.h"
#include "surfaces/containers/host.h"
#include "surfaces/containers/image_stage.h"
#include "surfaces/containers/statement.h"

struct command_reader {
    struct image_stage *stage;
    const struct match *instruction;
    size_t depth; /* of scripts inside scripts */
};

static void read_script(struct command_reader reader, struct str text);

static void note_link(struct command_reader reader, struct str target, struct str name)
{
    struct image_stage *stage = reader.stage;
    struct arena *arena = stage->expander.arena;
    if (str_ends(name, S("/")) || str_is(name, "."))
        name = path_join(arena, name, path_name(target));
    /* The last part is not followed, since `ln -f` replaces an older link there. */
    struct str folder = image_stage_resolve(stage, str_head(name, name.len - path_name(name).len));
    image_stage_set(stage, &stage->links,
                    str_format(arena, "%.*s/%.*s", STR_ARG(folder), STR_ARG(path_name(name))),
                    target);
    if (host_path_is_descriptor(stage->scan, target) &&
        !signatures_listed(stage->scan->signatures, "standard-descriptors", path_name(target)))
        statement_add(reader.instruction, S("image-descriptor-link"), ROUTE_BOUNDARY, SEVERITY_LOW);
}

/* `ln` may stand behind a wrapper, such as sudo or busybox. */
static void read_link_command(struct command_reader reader, struct strs words)
{
    struct strs operands = {0};
    bool links = false;
    VEC_EACH (word, words) {
        if (links && !str_starts(*word, S("-")))
            VEC_PUSH(reader.stage->expander.arena, &operands, *word);
        links = links || str_is(path_name(*word), "ln");
    }
    if (operands.count)
        note_link(reader, operands.items[0], operands.count > 1 ? operands.items[1] : S("."));
}

static void check_path(struct command_reader reader, struct str word)
{
    struct scan *scan = reader.stage->scan;
    if (!str_contains(word, S("..")))
        return;
    struct str path = image_stage_resolve(reader.stage, word);
    if (host_path_climbs_from_descriptor(scan, path))
        match_add_handoff(scan, host_runc_handoff(reader.instruction, str_copy(scan->arena, path)));
}

static void read_words(struct command_reader reader, struct strs words)
{
    struct image_stage *stage = reader.stage;
    if (words.count == 2 && str_is(words.items[0], "cd"))
        stage->folder = image_stage_resolve(stage, words.items[1]);
    read_link_command(reader, words);
    for (size_t i = 0; i < words.count; i++) {
        if (i && signatures_match(stage->scan->signatures, "image-code-option", words.items[i - 1]))
            read_script(reader, words.items[i]);
        else
            check_path(reader, words.items[i]);
    }
}

static void read_commands(struct command_reader reader, const struct shell_command *command)
{
    struct image_stage *stage = reader.stage;
    for (; command; command = command->next) {
        struct strs words = {0};
        for (const struct shell_word *word = command->words; word; word = word->next)
            if (words.count || !str_starts(word->source, S("--")))
                VEC_PUSH(stage->expander.arena, &words, image_stage_expand(stage, word->source));
        read_words(reader, words);
        for (const struct shell_redirect *to = command->redirects; to; to = to->next) {
            if (!str_starts(to->symbol, S("<<")))
                check_path(reader, image_stage_expand(stage, to->word->source));
            else if (!words.count || str_ends(words.items[0], S("sh")))
                read_script(reader, to->word->source);
        }
        read_commands(reader, command->body);
    }
}

static void read_script(struct command_reader reader, struct str text)
{
    struct dockerfile_expander *expander = &reader.stage->expander;
    struct shell_script script = {.text = text};
    if (++reader.depth > LIMIT_IMAGE_SCRIPT_DEPTH)
        *expander->budget = 0;
    for (const struct shell_command *command;
         *expander->budget && (command = shell_next(&script, expander->arena));)
        read_commands(reader, command);
    if (script.problem.cause)
        scan_add_config_gap(
            reader.stage->scan, reader.instruction->file,
            (struct problem){script.problem.cause,
                             str_copy(reader.stage->scan->arena, script.problem.detail)});
}

/* Without the instruction's own options, and the CMD of a HEALTHCHECK. */
static struct str command_of(struct str text)
{
    struct str rest = text;
    for (struct str word; dockerfile_next_word(&word, &rest, '\\'); text = rest)
        if (!str_starts(word, S("--")) && !str_is_nocase(word, "cmd"))
            break;
    return str_trim(text);
}

void image_stage_read_command(struct image_stage *stage, const struct match *instruction)
{
    struct command_reader reader = {stage, instruction, 0};
    struct arena *arena = stage->expander.arena;
    struct str command = command_of(instruction->value->text);
    struct str folder = stage->folder;
    struct parsed list =
        str_starts(command, S("[")) ? json_parse_strict(arena, command) : (struct parsed){0};
    if (list.roots.count && !list.problem.cause) {
        struct strs words = {0};
        doc_add_texts(&words, arena, list.roots.items[0]);
        read_words(reader, words);
    } else {
        read_script(reader, command);
    }
    stage->folder = folder;
}
