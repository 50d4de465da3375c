/* What JetBrains IDEs run. Each kind of run configuration has fields of its own, and
 * [jetbrains-command] stanzas say which command those make. */
#include "parse/xml.h"
#include "surfaces/common/env.h"
#include "surfaces/common/files.h"
#include "surfaces/projects/macros.h"
#include "surfaces/projects/shapes.h"

/* One reading of a run configuration. Plugins differ on which of two equal fields wins. */
struct reading {
    struct match match;
    struct handoff *handoff;
    struct strs *named; /* other configurations that it starts */
    bool first_wins;
    struct macros paths, fields;
    struct str folder;
};

struct configuration {
    struct entry file;
    const struct doc *element;
};

struct configurations {
    VEC_OF(struct configuration);
};

static bool is_enabled(const struct doc *element)
{
    return !str_is(xml_attribute(element, "enabled"), "false") &&
           !str_is(xml_attribute(element, "isEnabled"), "false");
}

/* Rider keeps its settings in .idea/.idea.NAME/.idea. */
static struct match in_project(struct match match)
{
    struct tree *tree = match.scan->tree;
    if (str_starts(match.project.node->folded, S(".idea.")))
        match.project = tree_parent(tree, tree_parent(tree, match.project.node).node);
    return match;
}

static void add_field(struct reading *reading, struct str name, struct str value)
{
    struct scan *scan = reading->match.scan;
    if (!value.len || (reading->first_wins && macros_get(&reading->fields, name)))
        return;
    value = macros_expand(&reading->paths, value);
    macros_define(&reading->fields, name, value);
    macros_define(&reading->fields, str_concat(scan->arena, S("="), name),
                  launch_quote(scan->arena, value));
    if (signatures_listed(scan->signatures, "jetbrains-folder-fields", name))
        reading->folder = value;
}

/* A field is an attribute, <option name="FIELD" value="..."/> or <FIELD value="..."/>. */
static void add_fields(struct reading *reading, struct str tag, const struct doc *element)
{
    struct str name = xml_attribute(element, "name");
    struct str value = xml_attribute(element, "value");
    if (!str_is(tag, "env"))
        add_field(reading, name.len ? name : tag, value);
    else if (reading->first_wins)
        env_launch_variable(&reading->match, reading->handoff, name,
                            macros_expand(&reading->paths, value));
    if (str_is(tag, "toRun"))
        VEC_PUSH(reading->match.scan->arena, reading->named, name);

    VEC_EACH (member, element->members) {
        struct str key = member->key;
        if (str_take(&key, S("@")))
            add_field(reading, key, member->value->text);
        else if (!str_is(key, "method"))
            add_fields(reading, key, member->value);
    }
}

static void add_command(struct reading *reading, const struct stanza *command)
{
    struct match match = reading->match;
    struct strs optional = stanza_words(match.scan->arena, command, "optional");
    VEC_EACH (name, optional)
        if (!macros_get(&reading->fields, *name))
            macros_define(&reading->fields, *name, S(""));
    struct str line = str_trim(macros_expand(&reading->fields, stanza_get(command, "runs")));

    struct launches *launches = &reading->handoff->launches;
    size_t index = launches->count;
    match_launch_command(&match, reading->handoff, line);
    struct entries folders = match_find(&match, reading->folder);
    if (index < launches->count && folders.count && folders.items[0].node->kind == NODE_FOLDER)
        launches->items[index].folder = folders.items[0];
    if (!reading->handoff->value.len)
        reading->handoff->value = line;
}

static void add_reading(struct reading reading)
{
    struct scan *scan = reading.match.scan;
    reading.paths = (struct macros){.match = &reading.match, .opener = S("$"), .closer = '$'};
    reading.fields = (struct macros){.match = &reading.match, .opener = S("{"), .closer = '}'};
    macros_define_project(&reading.paths, "jetbrains-project-macros");
    macros_define(&reading.paths, S("USER_HOME"), S("${HOME}"));
    add_fields(&reading, S(""), reading.match.value);

    struct stanzas commands = signatures_of_kind(scan->signatures, "jetbrains-command");
    VEC_EACH (command, commands)
        if (macros_get(&reading.fields, stanza_get(*command, "when")))
            add_command(&reading, *command);
    const struct str *other = macros_get(&reading.fields, S("run_configuration_name"));
    if (other)
        VEC_PUSH(scan->arena, reading.named, *other);
}

/* With the steps that run before it, each of which has fields of its own. */
static void add_launches(struct handoff *handoff, struct strs *named, struct match match)
{
    if (!doc_is(match.value, DOC_MAP) || !is_enabled(match.value))
        return;
    struct reading reading = {.match = match, .handoff = handoff, .named = named};
    add_reading(reading);
    reading.first_wins = true;
    add_reading(reading);

    VEC_EACH (member, reading.match.value->members) {
        if (!str_is(member->key, "method"))
            continue;
        VEC_EACH (step, member->value->members) {
            match.value = step->value;
            add_launches(handoff, named, match);
        }
    }
}

void jetbrains_command(const struct match *match)
{
    struct handoff handoff = match_handoff(match, S("jetbrains-run-configuration"));
    add_launches(&handoff, &(struct strs){0}, in_project(*match));
    handoff.handler = match_canonical(match, match->value);
    if (handoff.launches.count)
        match_add_handoff(match->scan, handoff);
}

/* The outermost <configuration> elements. */
static void find_configurations(struct configurations *found, struct arena *arena,
                                struct entry file, const struct doc *element)
{
    VEC_EACH (member, element->members) {
        if (str_is(member->key, "configuration"))
            VEC_PUSH(arena, found, (struct configuration){file, member->value});
        else
            find_configurations(found, arena, file, member->value);
    }
}

static bool lists_startup_tasks(struct scan *scan, const struct doc *component)
{
    return signatures_listed(scan->signatures, "jetbrains-startup-components",
                             xml_attribute(component, "name"));
}

static void index_file(struct map *by_name, struct scan *scan, struct entry file)
{
    struct configurations found = {0};
    VEC_EACH (root, scan_parse_config(scan, file, xml_parse)->roots)
        VEC_EACH (part, (*root)->members.items[0].value->members) {
            if (str_is(part->key, "configuration"))
                VEC_PUSH(scan->arena, &found, (struct configuration){file, part->value});
            else if (!lists_startup_tasks(scan, part->value))
                find_configurations(&found, scan->arena, file, part->value);
        }
    VEC_EACH (configuration, found) {
        struct str name = xml_attribute(configuration->element, "name");
        struct configurations *same = MAP_ENSURE(scan->arena, by_name, name, struct configurations);
        VEC_PUSH(scan->arena, same, *configuration);
    }
}

static struct map index_configurations(const struct match *match)
{
    struct map by_name = {0};
    struct entries files = files_by_key(match, match->project, "concerns");
    VEC_EACH (file, files)
        index_file(&by_name, match->scan, *file);
    return by_name;
}

/* The IDE tries the id first. That is "TYPE.NAME", and a type such as Node.js has a dot itself. */
static struct strs names_of_task(struct arena *arena, const struct doc *task)
{
    struct strs names = {0};
    VEC_PUSH(arena, &names, xml_attribute(task, "name"));
    struct str type;
    struct str name = xml_attribute(task, "id");
    while (names.count < 3 && str_cut(&type, &name, name, '.'))
        VEC_PUSH(arena, &names, name);
    return names;
}

/* A configuration is followed once, for the first task that reaches it. */
static void add_task(struct map *by_name, struct match task)
{
    struct arena *arena = task.scan->arena;
    struct handoff handoff = match_handoff(&task, S("jetbrains-startup-task"));
    struct strs names = names_of_task(arena, task.value);
    struct buf handler = {.arena = arena};
    for (size_t i = 0; i < names.count; i++) {
        struct configurations *found =
            MAP_ENSURE(arena, by_name, names.items[i], struct configurations);
        VEC_EACH (configuration, *found) {
            struct match inner = task;
            inner.file = configuration->file;
            inner.value = configuration->element;
            add_launches(&handoff, &names, inner);
            buf_add(&handler, doc_canonical(arena, inner.value));
            VEC_PUSH(arena, &handoff.chain,
                     (struct step){inner.file.path, inner.value->position.line,
                                   S("a run configuration that it starts"), 1});
        }
        found->count = 0;
    }
    handoff.value = handoff.value.len ? handoff.value : names.items[0];
    handoff.handler = buf_str(&handler);
    match_add_handoff(task.scan, handoff);
}

void jetbrains_startup(const struct match *match)
{
    struct configurations tasks = {0};
    VEC_EACH (component, match->value->members)
        if (lists_startup_tasks(match->scan, component->value))
            find_configurations(&tasks, match->scan->arena, match->file, component->value);
    if (!tasks.count)
        return;

    struct match task = in_project(*match);
    struct map by_name = index_configurations(&task);
    task.key = S("configuration");
    VEC_EACH (listed, tasks) {
        task.value = listed->element;
        add_task(&by_name, task);
    }
}
