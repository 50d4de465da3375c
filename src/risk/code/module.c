/* Data that crosses from one of the project's modules to another.
 *
 * A script is first read alone, and what it imports is only marked. If marked data reaches a sink,
 * or telling data goes to an imported function, the script is read again with its modules in the
 * same graph. Few scripts need that. */
#include "base/limits.h"
#include "risk/code/script.h"

enum {
    WORK_PER_BYTE = 4,
};

/* The text of a module that may hold a source or a sink, or else nothing. */
static struct str telling_text(struct script *script, const struct node *file)
{
    struct scan *scan = script->reading->scan;
    struct str *text = map_get(&script->memory->modules, MAP_KEY(file));
    if (text)
        return *text;
    text = MAP_ENSURE(scan->arena, &script->memory->modules, str_copy(scan->arena, MAP_KEY(file)),
                      struct str);
    /* The module's own reading says why it cannot be read. */
    if (scan_read(text, scan, file).cause ||
        !signatures_match(script->signatures, "code-telling-modules", *text))
        *text = (struct str){0};
    return *text;
}

static void read_into(struct script *script, struct scope *scope, const struct node *file,
                      size_t offset)
{
    struct str text = telling_text(script, file);
    if (script->module.depth == LIMIT_CODE_MODULE_DEPTH ||
        !script_spend(script, text.len * WORK_PER_BYTE))
        return;
    struct script outer = *script;
    script->code = code_tokenize(script->arena, text, outer.code.syntax);
    script->module = (struct module){file, outer.module.depth + 1, offset};
    script->scope = scope;
    script->unread = NULL;
    script_read_tokens(script);
    script_read_bodies(script);
    script->code = outer.code;
    script->module = outer.module;
    script->scope = outer.scope;
    script->unread = outer.unread;
}

/* Every name at the top of a module counts as exported. */
static struct value read_exports(struct script *script, const struct node *file, size_t offset)
{
    struct scope *scope = ARENA_NEW(script->arena, struct scope);
    scope->parent = script->globals;
    struct variable *exports = script_declare(script, scope, S("exports"));
    exports->value.members = &scope->variables;
    if (script->code.syntax == SYNTAX_JAVASCRIPT) {
        struct variable *module = script_declare(script, scope, S("module"));
        module->value.name = S("module");
        module->value.members = &scope->variables;
    }
    read_into(script, scope, file, offset);

    struct value value = exports->value;
    if (!value.function && value.members == &scope->variables && !value.name.len) {
        value = script_declare(script, scope, S("default"))->value;
        if (value.members == &value.home->own_members || value.function)
            value.members = str_is(value.name, "class") ? value.members : &scope->variables;
    }
    value.home = NULL;
    return value;
}

static struct value exports_of(struct script *script, const struct node *file, size_t offset)
{
    if (!script->reads_modules)
        return (struct value){.flow = flow_new(&script->flow, MARK_IMPORTED)};
    struct value *known = map_get(&script->modules, MAP_KEY(file));
    if (!known) {
        known = ARENA_NEW(script->arena, struct value);
        map_put(script->arena, &script->modules, str_copy(script->arena, MAP_KEY(file)), known);
        *known = read_exports(script, file, offset);
    }
    return *known;
}

/* The shipped file that a name means, if it is worth reading along. */
static const struct node *locate(struct script *script, struct str name, size_t offset)
{
    struct import {
        const struct node *file;
    };
    const void *place[] = {script->module.file,
                           script->is_installed ? script->scope->function : NULL};
    if (!script_spend(script, name.len))
        return NULL;
    struct str key = str_concat(script->arena, MAP_KEY(place), name);
    struct import *import = map_get(&script->imports, key);
    if (!import) {
        script->imported = NULL;
        script->dialect->import(script, name, offset);
        import = MAP_ENSURE(script->arena, &script->imports, key, struct import);
        if (script->imported && telling_text(script, script->imported).len)
            import->file = script->imported;
    }
    script->imports_any |= import->file != NULL;
    return import->file;
}

struct value script_import(struct script *script, struct str name, size_t offset)
{
    const struct node *file = locate(script, name, offset);
    struct value value = file ? exports_of(script, file, offset) : (struct value){0};
    str_take(&name, S("node:"));
    struct value named = script_named(script, name);
    if (!value.name.len)
        value.name = named.name;
    if (!value.members)
        value.members = named.members;
    return value;
}

void script_import_all(struct script *script, struct str name, size_t offset)
{
    const struct node *file = locate(script, name, offset);
    if (!file)
        return;
    if (!script->reads_modules)
        script->imports_all = flow_new(&script->flow, MARK_IMPORTED);
    else if (script_first_time(script, "all",
                               str_concat(script->arena, MAP_KEY(file), MAP_KEY(script->scope))))
        read_into(script, script->scope, file, offset);
}
